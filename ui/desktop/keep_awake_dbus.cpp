#include "desktop/keep_awake.h"

#include "common/log.h"

#include <QDBusConnection>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>

#include <utility>

namespace kernelcam {
namespace {

QDBusPendingCall callScreenSaver(const QString& method, const QVariantList& arguments)
{
    const QString service = "org.freedesktop.ScreenSaver";
    QDBusMessage call =
        QDBusMessage::createMethodCall(service, "/org/freedesktop/ScreenSaver", service, method);
    call.setArguments(arguments);

    // This is a connection of its own, which unlike Qt's shared one can be tried again if there was no bus.
    const QDBusConnection bus = QDBusConnection::connectToBus(QDBusConnection::SessionBus, service);
    if (!bus.isConnected())
        QDBusConnection::disconnectFromBus(service);
    return bus.asyncCall(call);
}

} // namespace

void KeepAwake::setWanted(bool wanted)
{
    if (std::exchange(wanted_, wanted) == wanted || asking_)
        return;
    if (!wanted) {
        release();
        return;
    }
    const QDBusPendingCall call = callScreenSaver("Inhibit", {"Kernelcam", "Presenting or recording"});
    const auto note = [this, call] {
        const QDBusPendingReply<unsigned> reply = call;
        asking_ = false;
        if (reply.isValid())
            cookie_ = reply.value();
        else
            logInfo("The screen cannot be kept awake. " + reply.error().message().toStdString());
        if (!wanted_)
            release();
    };
    if (call.isFinished()) {
        note();
        return;
    }
    asking_ = true;
    auto* watcher = new QDBusPendingCallWatcher(call, this);
    connect(watcher, &QDBusPendingCallWatcher::finished, this, note);
    connect(watcher, &QDBusPendingCallWatcher::finished, watcher, &QObject::deleteLater);
}

void KeepAwake::release()
{
    if (const std::optional<unsigned> cookie = std::exchange(cookie_, std::nullopt))
        callScreenSaver("UnInhibit", {*cookie});
}

} // namespace kernelcam
