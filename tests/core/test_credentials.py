import pytest

from sayso.core.credentials import MASK, mask, mask_and_clip, mask_text

SECRET = "Zq7hunter2Zq7hunter2Zq7hunter2"


@pytest.mark.parametrize(
    "written",
    [
        "export DB_PASSWORD={}",
        "AWS_SECRET_ACCESS_KEY='{}' aws s3 ls",
        '{{"api_key": "{}"}}',
        '{{\\"token\\": \\"{}\\"}}',
        "curl -H 'Authorization: Bearer {}' localhost",
        "curl -H 'Authorization: Basic {}' localhost",
        "curl -H 'Cookie: theme=dark; session={}' localhost",
        "curl -u ann:{} localhost",
        "psql postgres://ann:{}@db/shop",
        "deploy --auth-token {}",
        "mysql -h db -p{} shop",
        "CREATE USER ann IDENTIFIED BY '{}'",
        "echo sk-{}",
        "echo ghp_{}",
        "echo sayso_{}",
        "eyJhbGciOiJIUzI1.{}.c2lnbmF0dXJl",
        "-----BEGIN RSA PRIVATE KEY-----\n{0}\n{0}==\n-----END RSA PRIVATE KEY-----",
        "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES,0F\n\n{}",
        "-----BEGIN PRIVATE KEY-----\\n{0}\\n{0}",
    ],
)
def test_an_obvious_credential_is_masked(written):
    masked = mask_text(written.format(SECRET))
    assert SECRET not in masked
    assert MASK in masked


@pytest.mark.parametrize(
    "text",
    [
        "git push --force origin main",
        'curl -H "Authorization: Bearer $TOKEN" localhost',
        "export API_KEY=$API_KEY",
        "docker run -u 1000:1000 app",
        "max_tokens=500",
    ],
)
def test_text_without_a_credential_is_left_alone(text):
    assert mask_text(text) == text


@pytest.mark.parametrize(
    "before",
    [
        "echo cookie: x; ",
        "echo cookie: a=b; ",
        "echo -----BEGIN PRIVATE KEY-----\n",
        "token=`",
        "token=a$(",
        'token="a$(',
        "password=a&&",
    ],
)
def test_a_mask_never_hides_a_command(before):
    assert "rm -rf /srv" in mask_text(f'{before}rm -rf /srv)"')


def test_json_is_masked_by_key_and_by_look_at_any_depth():
    data = {"a": [{"Password": "x", "pin_secret": 1234, "count": 3}], f"ghp_{SECRET}": True}
    assert mask(data) == {"a": [{"Password": MASK, "pin_secret": MASK, "count": 3}], MASK: True}


def test_clipping_leaves_no_piece_of_a_secret():
    for before in range(0, 120, 3):
        text = "." * before + " ghp_" + "Z9" * 18 + " " + "." * 20_000
        assert "Z9" not in mask_and_clip(text, 200)
