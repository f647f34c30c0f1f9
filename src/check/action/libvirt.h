#pragma once

/* The part of libvirt.so.0 that Sermo uses. These are only declared: none is linked. */

typedef struct VirConnect VirConnect;
typedef struct VirDomain VirDomain;

enum {
	VIR_ERR_NO_DOMAIN = 42
};

enum {
	VIR_DOMAIN_RUNNING = 1,
	VIR_DOMAIN_BLOCKED,
	VIR_DOMAIN_PAUSED,
	VIR_DOMAIN_SHUTDOWN,
	VIR_DOMAIN_SHUTOFF,
	VIR_DOMAIN_CRASHED,
	VIR_DOMAIN_PMSUSPENDED,
};

enum {
	VIR_DOMAIN_PAUSED_UNKNOWN,
	VIR_DOMAIN_PAUSED_USER,
	VIR_DOMAIN_PAUSED_IOERROR = 5,
	VIR_DOMAIN_PAUSED_WATCHDOG,
	VIR_DOMAIN_PAUSED_FROM_SNAPSHOT,
	VIR_DOMAIN_PAUSED_CRASHED = 10,
	VIR_DOMAIN_PAUSED_API_ERROR = 14,
};

enum {
	VIR_DOMAIN_SHUTOFF_UNKNOWN,
	VIR_DOMAIN_SHUTOFF_SHUTDOWN,
	VIR_DOMAIN_SHUTOFF_CRASHED = 3,
	VIR_DOMAIN_SHUTOFF_FAILED = 6,
	VIR_DOMAIN_SHUTOFF_DAEMON = 8,
};

void virSetErrorFunc(void *userdata, void (*handler)(void *userdata, void *error));
int virGetLastErrorCode(void);
const char *virGetLastErrorMessage(void);

VirConnect *virConnectOpen(const char *uri);
int virConnectClose(VirConnect *connection);
int virConnectListAllDomains(VirConnect *connection, VirDomain ***domains, unsigned flags);

VirDomain *virDomainLookupByName(VirConnect *connection, const char *name);
VirDomain *virDomainLookupByUUIDString(VirConnect *connection, const char *uuid);
int virDomainFree(VirDomain *domain);
const char *virDomainGetName(VirDomain *domain);
unsigned virDomainGetID(VirDomain *domain);
int virDomainGetState(VirDomain *domain, int *state, int *reason, unsigned flags);
int virDomainIsPersistent(VirDomain *domain);

int virDomainCreate(VirDomain *domain);
int virDomainShutdown(VirDomain *domain);
int virDomainDestroy(VirDomain *domain);
int virDomainResume(VirDomain *domain);
