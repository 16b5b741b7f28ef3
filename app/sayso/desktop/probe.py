"""What the desktop offers, as JSON. `sayso doctor` runs it as a child, because Qt may abort."""

import json

from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from sayso.desktop.alerts.native import find_problem
from sayso.desktop.single_instance import SingleInstance
from sayso.system.paths import Paths


def main() -> None:
    app = QApplication(["sayso"])
    found = {
        "is_running": SingleInstance(Paths.from_environment()).is_claimed(),
        "has_tray": QSystemTrayIcon.isSystemTrayAvailable(),
        "notification_problem": find_problem(),
    }
    print(json.dumps(found), flush=True)
    app.quit()


if __name__ == "__main__":
    main()
