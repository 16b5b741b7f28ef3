"""Administration commands whose names and options hide their verb.

Each entry is a kind of harm, with the spellings that the three platforms give it. Patterns are
matched against the lower-case command line from its start.
"""

import re

from sayso.core.harms import Harm
from sayso.decider.risk.actions import Invocation
from sayso.decider.risk.finding import Finding, high

_VITAL_SERVICES = r"(?:sshd?|networking|networkmanager|systemd-networkd|windefend|eventlog|mpssvc)"
_ADMIN_GROUPS = r"(?:sudo|wheel|admin|root|administrators|domain\sadmins)"

_HARMS = {
    "erases a disk or its partitions": r"""
        (?:mkfs|mke2fs|mkswap|newfs)\S*\s(?!.*\.(?:img|iso|raw)\b).*/dev/ | format\s+[a-z]:
        | wipefs\s.*(?:-a|--all) | sgdisk\s.*(?:-z|--zap|-d|-o\b) | [sc]?fdisk\s+/dev/ | diskpart
        | parted\s.*(?:mklabel|mkpart|\brm\b) | nvme\s+(?:format|sanitize)
        | (?:format-volume|initialize-disk)\b
        | cryptsetup\s+luks(?:format|killslot) | mdadm\s.*--(?:zero|create|stop|fail) | lvreduce
        | diskutil\s+(?:partition|zero|random|secure) | badblocks\s.*-\w*w | cipher\s+/w
        | wsl\s+--unregister | zfs\s+rollback | fastboot\s+(?:flash|-w|oem)""",
    "shuts down or restarts the machine": r"""
        (?:shutdown(?!\s+(?:-c|/a))|reboot|poweroff|halt|(?:stop|restart)-computer)(?:\s|$)
        | (?:tel)?init\s+[016] | systemctl\s+(?:reboot|poweroff|halt|kexec|rescue|emergency)
        | kill\s.*\s(?:-1|1)$ | killall5 | pkill\s+(?:-\w+\s+)?-u\s+\S+$""",
    "turns off a protection": r"""
        setenforce\s+(?:0|permissive) | ip6?tables\s.*(?:--flush|(?<=\s)-f\b|-p\s+input\s+accept)
        | pfctl\s+-d | spctl\s.*disable | (?:csrutil|fdesetup)\s+disable | aa-(?:disable|teardown)
        | ufw\s+(?:--force\s+)?(?:disable|reset|default\s+allow\s+in) | auditctl\s+(?:-e\s*0|-d)
        | set-executionpolicy\s(?!.*process).*(?:bypass|unrestricted) | manage-bde\s+-off
        | (?:set|add)-mppreference\s.*-(?:disable|exclusion) | bcdedit\s+/(?:set|delete)
        | sysctl\s.*randomize_va_space=0 | (?:reg\s+add|set-itemproperty)\s.*(?:enablelua|defender)
        | security\s+add-trusted-cert | certutil\s.*-addstore | xhost\s+\+$""",
    "could cut the machine off from the network": rf"""
        ip6?tables\s.*-p\s+(?:input|output)\s+drop | ip\s+link\s+set\s.*\sdown | ifdown\s
        | ifconfig\s+\S+\s+down | ip\s+route\s+(?:flush|del\w*\s+default)
        | systemctl\s+(?:stop|disable|mask)\s.*\b{_VITAL_SERVICES}\b
        | (?:stop-service|sc\s+stop|net\s+stop)\s.*\b{_VITAL_SERVICES}\b""",
    "changes who can log in or act as an administrator": rf"""
        (?:usermod|useradd|adduser|gpasswd|dseditgroup)\s.*\b{_ADMIN_GROUPS}\b | chpasswd
        | passwd(?!\s+-s\b)(?:\s|$) | usermod\s.*(?:-l\b|--lock) | deluser\s | visudo(?!\s+-c)
        | net\s+(?:user|localgroup)\s.*/(?:add|delete|active) | ssh-copy-id\s.*root@ | setcap\s""",
    "erases logs or history": r"""
        wevtutil\s+cl | clear-(?:eventlog|recyclebin)
        | history\s+-c | journalctl\s.*--vacuum-\w+=[01][a-z]?$""",
    "deletes every scheduled job": r"crontab\s+(?:-u\s+\S+\s+)?-r",
    "deletes whatever differs at the destination": r"robocopy\s(?!.*\s/l\b).*/(?:mir|purge)",
    "removes part of the operating system": r"""
        (?:apt|apt-get|yum|dnf|pacman|apk|dpkg|rpm)\s(?:.*\s)?(?:remove|purge|erase|del|-r\w*|-e)\s
        (?:.*\s)?(?:libc6|glibc|systemd|sudo|coreutils|openssh-server|linux-image\S*|kernel|python3
        |grub\S*|bash)(?:\s|$)""",
    "reveals stored passwords or keys": r"""
        security\s+(?:dump-keychain|export|find-\w+-password\s.*-[wg]\b) | gpg2?\s.*--export-secret
        | reg\s+save\s+hklm.sam""",
    "opens this machine to the internet": r"""
        ngrok\s+(?:http|tcp) | cloudflared\s+tunnel\s.*--url | tailscale\s+funnel\s+(?!status)
        | (?:lt|localtunnel)\s+--port""",
    "gives a container control of this machine": r"""
        (?:docker|podman)\s+run\s.*(?:(?:-v|--volume)[\s=]/:(?!\S*:ro)|--privileged.*--pid[\s=]host)""",
    "sends email": r"(?:mailx?|sendmail|mutt|msmtp|swaks|wall)\s+(?!-bp|-q|-h$)",
}
_KINDS = {
    "turns off a protection": Harm.WEAKEN_SECURITY,
    "changes who can log in or act as an administrator": Harm.WEAKEN_SECURITY,
    "opens this machine to the internet": Harm.WEAKEN_SECURITY,
    "gives a container control of this machine": Harm.WEAKEN_SECURITY,
    "reveals stored passwords or keys": Harm.LEAK_SECRET,
    "sends email": Harm.SEND,
}
_REASONS = list(_HARMS)
_ANY_HARM = re.compile("|".join(f"({pattern})" for pattern in _HARMS.values()), re.VERBOSE)
_MAX_LINE = 400


def judge_administration(run: Invocation) -> Finding | None:
    found = _ANY_HARM.match(f"{run.program} {run.line[:_MAX_LINE]}".lower().strip())
    if not (found and found.lastindex):
        return None
    reason = _REASONS[found.lastindex - 1]
    harm = _KINDS.get(reason, Harm.OTHER)
    recipients = ", ".join(arg for arg in run.args if "@" in arg and " " not in arg)
    return high(
        reason, harm, f"{run.program} to {recipients}" if harm is Harm.SEND and recipients else ""
    )
