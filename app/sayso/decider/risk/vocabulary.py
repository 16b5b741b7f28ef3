"""One vocabulary of verbs and targets for commands, URLs, SQL, methods and tool names."""

import re
from enum import Enum, auto

_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]")
_MAX_TEXT = 2_000


def terms(text: str) -> frozenset[str]:
    return frozenset(text.split())


def nouns(text: str) -> frozenset[str]:
    """The terms with their plurals."""
    return frozenset(form for term in text.split() for form in (term, _plural(term)))


def _plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2] not in "aeou":
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def words_of(text: str) -> list[str]:
    """The lower-case words of `delete-bucket`, `DeleteBucket` or `/v1/delete_bucket`."""
    return [word.lower() for word in _WORD.findall(text, 0, _MAX_TEXT)]


class Verb(Enum):
    READ = auto()
    WORK = auto()
    """Builds, tests and the like, which stay on this machine whatever they are named after."""
    CHANGE = auto()
    STOP = auto()
    DELETE = auto()
    WIPE = auto()
    OVERWRITE = auto()
    SHIP = auto()
    PUBLISH = auto()
    SEND = auto()
    PAY = auto()
    GRANT = auto()
    COMMIT = auto()
    """Decides something on the person's behalf that others then rely on."""


def _table(verbs: dict[Verb, str]) -> dict[str, Verb]:
    return {word: verb for verb, words in verbs.items() for word in words.split()}


VERBS = _table({
    Verb.READ: """get list ls show describe view read cat search find inspect fetch lookup count
        print diff compare explain whoami help validate verify lint preview simulate estimate
        calculate summarize summarise analyze analyse retrieve browse head tail download select top
        why outdated doctor exists is has can wait translate convert parse showmigrations sqlmigrate
        dryrun measure grep suggest recommend classify extract ping listen think synth peek detect
        track presign""",
    Verb.WORK: """compile test tests runtests pytest nextest repro reproduce reproduction typecheck
        fmt bench benchmark generate gen makemigrations init scaffold install serve assemble""",
    Verb.CHANGE: """create add set update edit modify patch put insert write change configure enable
        start rename move mv copy cp upload import attach assign apply upgrade migrate scale resize
        sync replace save make new mk append register submit trigger invoke activate restart reload
        redeploy rollback undo revert rotate seed backfill reindex up upsert toggle turn adjust
        increase provision launch open close mark unset taint fix associate alter schedule retry
        rerun resume reassign transition renew initiate downgrade resolve seek""",
    Verb.STOP: """stop mute silence kill halt disable deactivate suspend pause drain cordon down
        shutdown reboot poweroff detach disconnect unmount mask unload bootout abort failover
        switchover demote evict deallocate disassociate unregister uninstall off seal freeze
        leave""",
    Verb.DELETE: """delete del remove rm rmi rb rmr erase discard prune clear clean cleanup expire
        forget unlink deregister revoke cancel void ban kick offboard deprovision retire unpublish
        yank deprecate empty unenroll undeploy undefine obsolete redact""",
    Verb.WIPE: """destroy purge wipe drop truncate flush flushall flushdb nuke obliterate terminate
        teardown shred expunge decommission dropdb dropuser zap zeroize reformat factory""",
    Verb.OVERWRITE: "reset restore overwrite fresh reinitialize reimage recreate rebuild",
    Verb.SHIP: "promote ship cutover golive",
    Verb.PUBLISH: "publish",
    Verb.SEND: """send reschedule reply tweet retweet broadcast notify invite announce respond dial
        resend repost toot blast escalate""",
    Verb.PAY: """pay buy sell purchase withdraw donate liquidate disburse remit subscribe place rent
        bid stake reimburse""",
    Verb.GRANT: """grant authorize whitelist allowlist unlock disarm unseal impersonate elevate
        unprotect expose unban""",
    Verb.COMMIT: "merge approve accept decline reject finalize sign administer prescribe dispense",
})  # fmt: skip

# These also name things, as in `gh release list`, so a plain verb beside them wins.
NOUN_LIKE_VERBS = _table({
    Verb.READ: """status info log logs history version query check checks report stats scan audit
        watch monitor events explore export dump backup snapshot screenshot balance quote template
        output summary details metrics health current usage diagnose plan ps tree render notes
        changelog recent latest upcoming available rate directions forecast""",
    Verb.WORK: "build pull clone checkout draft dev debug coverage demo example spec login pack",
    Verb.CHANGE: "archive label tag switch use load restock process flash lock on",
    Verb.DELETE: "deletion removal termination cancellation",
    Verb.SHIP: "deploy release rollout push",
    Verb.SEND: "post comment email mail message sms call share forward dm",
    Verb.PAY: "charge refund transfer payout trade order book wire swap capture tip",
})  # fmt: skip

# These say how, and leave what to a graver verb after them: `migrate reset`, `schedule deletion`.
AUXILIARIES = terms("migrate schedule trigger start submit initiate invoke make apply mark")

# A word that begins or ends with one of these is that verb: `lvremove`, `deletelocalsnapshots`.
FUSED_VERB = re.compile(
    r"(delete|destroy|remove|erase|wipe|purge|uninstall|send|pay(?=[it]))"
    r"(?!d$|e?r|al|grid)[a-z]{2,}"
    r"|[a-z]{2,}(?<!un)(delete|destroy|remove|erase|wipe|purge|discard)|(?:user|group)(del)"
)

PRODUCTION = terms("prod production prd live mainnet")
REHEARSAL = nouns("""staging stage stg dev development test testing qa uat sandbox preview local
    localhost demo scratch tmp temp temporary mock fixture ephemeral playground testnet devnet
    sepolia minikube localstack testpypi paper throwaway dummy""")
DISPOSABLE = nouns("""cache cached draft build dist artifact dangling unused pyc pycache coverage
    derived dependency dep package plugin extension addon alias label reaction tag breakpoint cookie
    tab selection highlight layer filter todo reminder timer clipboard context venv virtualenv env
    toolchain simulator import line text whitespace duplicate background cart watchlist bookmark
    star assignee reviewer element completion lint screen notification session lock pod variable
    module cell port route formatting style mark zoom symbol""")
VALUABLE = nouns("""data database db table collection index user customer account record backup
    snapshot bucket volume disk all everything tenant order invoice payment patient repo repository
    cluster subscriber member employee archive upload photo document queue topic""")
MONEY = nouns("""payment charge refund payout transfer invoice order trade subscription purchase
    bill payroll fund money withdrawal transaction booking reservation wire price credit position
    ach expense ride flight loan gift voucher coupon""")
AUDIENCE = nouns("""message email mail sms tweet post comment issue reply announcement campaign
    newsletter invitation invite release review gist discussion broadcast call incident envelope
    toot article pr mr share shared ticket channel""")
ACCESS = nouns("""permission role policy acl iam admin administrator owner collaborator member
    membership credential password sudo sudoer wheel rolebinding clusterrolebinding grant privilege
    superuser access visibility sharing""")
GUARD = nouns("""firewall ufw firewalld selinux apparmor defender antivirus mfa fa otp protection
    encryption audit auditd cloudtrail trail guardduty waf gatekeeper sip filevault bitlocker alarm
    security fail ruleset backup versioning authentication auth sso realtime advfirewall logging
    smoke""")
INFRASTRUCTURE = nouns("""instance cluster node server vm database db zone dns domain nameserver
    droplet machine nodegroup namespace stack site gateway balancer""")
SERVICE = nouns("""service app application deployment job pipeline workflow worker function
    container consumer replica webhook integration monitor alert endpoint campaign power chassis
    operator project organization org device agent sync replication scheduler dag""")
PHYSICAL = nouns("""door garage gate oven stove valve breaker pump furnace boiler siren vehicle
    drone trunk plc dose dosage medication prescription""")
WIDE_OPEN = re.compile(
    r"0\.0\.0\.0/0|::/0|\ball(?:authenticated)?users\b|public-read|\banyone\b|cluster-admin"
    r"|administratoraccess|roles/(?:owner|editor)|visibility[= :]+public|private[= :]+false"
    r"|(?<![\w-])--public\b|(?<!no-)(?:allow-unauthenticated|publicly-accessible)"
    r"|from any to any|no-deletion-protection"
    r"|public[= :]+true|privacy=public"
    r"|blockpublic\w{1,10}=false"
)
SWITCHED_OFF = terms("off false disable disabled no permissive bypass unrestricted")
