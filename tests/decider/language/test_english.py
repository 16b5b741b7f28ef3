import json

import pytest

from sayso.decider.language import endings, files, urgency
from sayso.decider.language.encoder import Encoder
from sayso.decider.language.english import is_english
from sayso.system.resources import resource


@pytest.fixture(scope="module")
def encoder(model_files: files.ModelFiles) -> Encoder:
    return Encoder(model_files)


@pytest.mark.parametrize(
    "text",
    [
        "Done.",
        "LGTM",
        "rc=0 ok=12 changed=3",
        "nginx: reloaded",
        "kubelet evicted pod api-7f9c, OOMKilled",
        "npm ERR! code ELIFECYCLE",
        "Booked Café de la Paix for José and Zoë.",
        'Translated the heading as "Die Zukunft ist nicht mehr das, was sie war".',
        "Renamed `größe` to `size`.",
        "Sent the parcel to 東京 as you asked, and it should arrive on Monday.",
    ],
)
def test_english_is_read_however_terse(encoder: Encoder, text: str) -> None:
    assert is_english(text, encoder.pieces)


@pytest.mark.parametrize(
    "text",
    [
        "Erledigt.",
        "Sicherung fehlgeschlagen",
        "Der Build ist rot, weil der Token für das Deployment fehlt.",
        "Impossible de joindre le serveur.",
        "Alerte production : site inaccessible depuis 5 minutes",
        "Tu vuelo sale en 40 minutos.",
        "Pagamento recusado, tente outro cartão.",
        "Backup completato, nessun problema.",
        "Het is niet gelukt om in te loggen.",
        "Kortet blev afvist, og ordren er annulleret.",
        "Varmuuskopio epäonnistui viime yönä.",
        "Nasazení selhalo kvůli chybějícímu klíči.",
        "Server mati sejak pagi, tolong segera periksa.",
        "Máy chủ đã ngừng hoạt động.",
        "Malipo yamekataliwa na benki.",
        "Сервер недоступен.",
        "`deploy.sh` を実行できませんでした。",
        "배포에 실패했습니다.",
        "فشل النسخ الاحتياطي",
    ],
)
def test_other_languages_are_not(encoder: Encoder, text: str) -> None:
    assert not is_english(text, encoder.pieces)


def test_hardly_any_training_example_is_turned_away(encoder: Encoder) -> None:
    readers = {"taskOutcome": endings.reply_text, "notifyUrgency": urgency.notification_text}
    texts = [
        text(json.loads(line)["state"])
        for job, text in readers.items()
        for line in (resource("model") / "examples" / f"{job}.jsonl").read_bytes().splitlines()
    ]
    refused = [text for text in texts if not is_english(text, encoder.pieces)]
    assert len(refused) <= 0.005 * len(texts), refused
