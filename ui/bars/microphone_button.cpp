#include "bars/microphone_button.h"
#include "look/widgets.h"
#include "menus/actions.h"
#include <QMenu>
#include <QPainter>

namespace kernelcam {

MicrophoneButton::MicrophoneButton(SoundInput& sound, Recordings& recordings, Notices& notices,
                                   QWidget& window)
    : sound_(sound), recordings_(recordings), notices_(notices),
      mute_(makeToggle(window, Action::Mute, [this](bool on) { sound_.setMuted(on); }))
{
    setObjectName("microphone");
    setAccessibleName("Microphone");
    setIconSize({20, 20});
    setFixedWidth(42);
    setFocusPolicy(Qt::TabFocus);
    setPopupMode(InstantPopup);
    setMenu(makeMenu(*this, Action::MicrophoneMenu, [this](QMenu& opened) { fillMenu(opened); }));
    meter_.setInterval(std::chrono::milliseconds(60));
    connect(&meter_, &QTimer::timeout, this, [this] {
        const double now = std::clamp(1 + std::log10(sound_.takePeak() + 1e-9) / 3, 0.0, 1.0);
        if (const double shown = std::max(now, level_ - 0.06); std::exchange(level_, shown) != shown)
            update();
    });
    follow(sound, &SoundInput::changed, *this, [this] { refresh(); });
}

void MicrophoneButton::refresh()
{
    const SoundInput& sound = sound_;
    const bool isMissing = sound.device().name.empty();
    mute_->setEnabled(sound.isOn());
    mute_->setChecked(sound.isMuted());
    setIcon(makeIcon(sound.isOn() && !sound.isMuted() ? Icon::Microphone : Icon::Muted,
                     !sound.isOn()                  ? colours::faint
                     : isMissing || sound.isMuted() ? colours::caution
                                                    : colours::text));
    setToolTip(literalTip(!sound.isOn() ? "Choose a microphone. Without one, recordings have no sound."
                          : isMissing   ? "The microphone is missing."
                                        : qt(sound.device().title)));
    if (sound.isOn())
        meter_.start();
    else
        meter_.stop();
}

void MicrophoneButton::fillMenu(QMenu& menu)
{
    SoundInput& sound = sound_;
    addTicked(menu, "Off", !sound.isOn(), [&sound] { sound.turnOff(); });
    try {
        for (const MicrophoneInfo& device : listMicrophones()) {
            addTicked(menu, literalCaption(device.title), device.name == sound.device().name,
                      [this, &sound, name = device.name] {
                          if (!sound.isOn() && recordings_.status())
                              notices_.tell({"This recording began without a microphone, so only "
                                             "the next one will have sound.",
                                             true});
                          sound.turnOn(name);
                      });
        }
    } catch (const Error& error) {
        menu.addAction(error.what())->setEnabled(false);
    }
    menu.addSeparator();
    menu.addAction(mute_);
}

void MicrophoneButton::paintEvent(QPaintEvent* event)
{
    QToolButton::paintEvent(event);
    if (!sound_.isOn())
        return;
    QPainter painter(this);
    const QRectF bar(width() - 8, 6, 4, height() - 12);
    painter.fillRect(bar, colours::line);
    painter.fillRect(bar.adjusted(0, (1 - level_) * bar.height(), 0, 0),
                     level_ > 0.98 ? colours::recording : colours::accent);
}

} // namespace kernelcam
