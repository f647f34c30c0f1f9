#pragma once

/*
 * As much of SMB 2 and 3 (MS-SMB2) as a probe needs: one request at a time, signed but never encrypted.
 * A call that fails returns a negative errno and has concluded the result.
 */

#include "check/network/connection.h"
#include "check/protocol/ntlm.h"

#define SMB_HEADER_SIZE 64
#define SMB_HASH_SIZE 64

enum {
	SMB_DIALECT_3_0 = 0x0300,
	SMB_DIALECT_3_1_1 = 0x0311,
};

typedef enum SmbCommand {
	SMB_NEGOTIATE = 0,
	SMB_SESSION_SETUP = 1,
	SMB_LOGOFF = 2,
	SMB_TREE_CONNECT = 3,
	SMB_CREATE = 5,
	SMB_IOCTL = 11,
} SmbCommand;

typedef struct SmbClient {
	Connection *connection;
	CheckResult *result;

	uint16_t dialect;
	bool requires_signing;
	bool signs;
	uint8_t signing_key[NTLM_KEY_SIZE];
	uint8_t transcript[SMB_HASH_SIZE]; /* a hash of the messages before the login, for 3.1.1's key */

	uint64_t next_message;
	uint64_t session;
	uint32_t tree;

	Buffer reply; /* the last one, from its header on */
	uint32_t status;
} SmbClient;

void smb_client_clear(SmbClient *client);
DEFINE_AUTO_CLEAR(SmbClient, smb_client_clear)

int smb_negotiate(SmbClient *client);
int smb_log_in(SmbClient *client, const char *account, const char *password);
int smb_log_off(SmbClient *client);
/* Later requests go to that share. */
int smb_connect_share(SmbClient *client, const char *host, const char *share);

/* `what` completes "refused …" in a message. */
int smb_call(SmbClient *client, SmbCommand command, const Buffer *body, const char *what);
/* Of the last reply. The offset counts from the header's start. */
Bytes smb_reply_part(const SmbClient *client, size_t offset, size_t size);
int smb_garbled(const SmbClient *client);

/* Asks the server service how many shares it lists. */
int smb_count_shares(SmbClient *client, const char *host, uint32_t *ret);
