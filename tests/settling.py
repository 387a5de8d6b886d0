from PyQt6.QtCore import QCoreApplication, QEventLoop


def settle(controller):
    """Handles events until the window plays, or has nothing left to do."""
    QCoreApplication.processEvents()
    while not (controller.idle or (controller.playing and controller.caught_up)):
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
