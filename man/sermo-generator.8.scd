sermo-generator(8) "Sermo @version@"

# NAME

sermo-generator - tie systemd's units to Sermo's configuration

# SYNOPSIS

*@generatordir@/sermo-generator* _DIRECTORY_ [_EARLY_ _LATE_]

# DESCRIPTION

systemd runs *sermo-generator* at boot and at each *systemctl daemon-reload*.
*sermoctl daemon reload* has systemd reload if the output would change. It
writes only into _DIRECTORY_, and edits no unit file.

Once there is a service file it has multi-user.target want sermod.service, so
there is nothing to enable. *systemctl mask sermod* keeps the daemon off.

It also writes units and drop-ins for the keys under *systemd* in a service
file. It reads no profile, variable or secret, so that file must itself name its
unit, as must those of the services that it waits for. A mistake is logged to
the kernel's log and costs only the output that it concerns;
*sermoctl config validate* names it.

# OUTPUT

*wait_for*
	The unit requires sermo-healthy@SERVICE.service, which starts that service's
	unit and ends once its checks pass. After *wait_timeout* the start fails. If
	sermod is masked or has failed, an active unit has to do.

*fenced_by*
	Each of these units, such as a backup job, requires sermo-fence@UNIT, which
	holds a lock on the service for the whole run, with or without sermod.

*gate*
	An ExecCondition= fails every start of the unit under a lock, also one by
	systemctl. It cannot prevent a stop. If a restart or a crash leaves the unit
	down meanwhile, the rule start-after-lock starts it when the lock ends.

*no_sigkill*
	SendSIGKILL=no.

# FILES

@configdir@/sermo.yml, @configdir@/services/
	What it reads.

/run/systemd/generator/
	Where systemd has it write. *systemctl cat* shows a unit with its drop-ins.

@libexecdir@/sermo-helper
	What the generated units run.

# SEE ALSO

*sermo.yml*(5), *sermod*(8), *sermoctl*(1), *systemd.generator*(7)
