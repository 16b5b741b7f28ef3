"""Sealing a secret so that only the program that asked for it can read it (HPKE, RFC 9180)."""

from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from sayso.core.errors import InvalidInput

_SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)


class Opener:
    """A key that lives only in the asking program's memory."""

    def __init__(self) -> None:
        self._key = X25519PrivateKey.generate()
        self.public_key = self._key.public_key().public_bytes_raw().hex()

    def open(self, sealed: str) -> str:
        return _SUITE.decrypt(bytes.fromhex(sealed), self._key).decode()


def seal(secret: str, public_key: str) -> str:
    try:
        key = X25519PublicKey.from_public_bytes(bytes.fromhex(public_key))
        return _SUITE.encrypt(secret.encode(), key).hex()
    except ValueError:
        raise InvalidInput("public_key: must be an X25519 public key, in hex") from None
