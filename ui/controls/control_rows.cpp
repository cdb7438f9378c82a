#include "controls/control_rows.h"

#include "look/theme.h"
#include "look/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QSlider>
#include <QWheelEvent>

#include <cmath>

namespace kernelcam {
namespace {

// Scrolling the panel must not retune whatever passes under the pointer.
template <typename Control> class WheelWhenFocused final : public Control {
public:
    WheelWhenFocused() { this->setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override
    {
        if (this->hasFocus())
            Control::wheelEvent(event);
        else
            event->ignore();
    }
};

void layOutList(QWidget& row, QWidget& list, const RowCaption& caption)
{
    list.setFixedWidth(row.fontMetrics().horizontalAdvance('x') * 20);
    layOutRow(row, list, caption)->addWidget(&list, 0, 1);
}

class NumberRow final : public ControlRow {
public:
    NumberRow(const RowCaption& caption, NumberRange range, OnEdit onEdit)
        : range_(std::move(range)), onEdit_(std::move(onEdit))
    {
        slider_->setOrientation(Qt::Horizontal);
        slider_->setRange(positionOf(range_.min), positionOf(range_.max));
        slider_->setPageStep(std::max(1, slider_->maximum() / 10));
        box_->setAccessibleName(caption.label);
        box_->setDecimals(range_.decimals);
        box_->setRange(range_.min, range_.max);
        box_->setSingleStep(range_.decimals > 0
                                ? std::max(range_.step, std::min(0.1, 10 * range_.step * range_.max))
                                : range_.step);
        box_->setSuffix(range_.unit.isEmpty() || range_.unit == "%" ? range_.unit : " " + range_.unit);
        box_->setSpecialValueText(range_.leastMeans);
        box_->setButtonSymbols(QAbstractSpinBox::NoButtons);
        box_->setAlignment(Qt::AlignRight);
        const QString widest =
            QString::number(range_.min < 0 ? -range_.max : range_.max, 'f', range_.decimals) + box_->suffix();
        box_->setFixedWidth(
            std::max(fontMetrics().horizontalAdvance("10.00 px"), fontMetrics().horizontalAdvance(widest)) +
            16);
        box_->setKeyboardTracking(false);
        avoidStyleSheetLeak(*box_);
        reset_ = makeResetButton(*this, caption, [this] { edit(range_.initial); });

        QGridLayout* grid = layOutRow(*this, *slider_, caption);
        grid->addWidget(reset_, 0, 1);
        grid->addWidget(box_, 0, 2);
        grid->addWidget(slider_, 1, 0, 1, 3);
        display(range_.initial);
        connect(slider_, &QSlider::valueChanged, this, [this](int position) { edit(valueAt(position)); });
        connect(slider_, &QSlider::sliderPressed, this, [this] { onDrag(true); });
        connect(slider_, &QSlider::sliderReleased, this, [this] { onDrag(false); });
        connect(box_, &QDoubleSpinBox::valueChanged, this, [this](double typed) {
            const bool even =
                range_.scale == NumberScale::OddOrZero && typed != 0 && std::fmod(typed, 2) == 0;
            const double towards = typed < value_ ? -1 : 1;
            edit(even ? typed + towards : typed);
        });
    }

    void showValue(double value) override
    {
        if (value != value_ && !slider_->isSliderDown() && !box_->findChild<QLineEdit*>()->isModified())
            display(value);
    }

private:
    static constexpr int mostPositions = 100000;
    static constexpr int curvedPositions = 200;

    double stride() const
    {
        return std::max(range_.step,
                        std::ceil((range_.max - range_.min) / mostPositions / range_.step) * range_.step);
    }

    int positionOf(double value) const
    {
        switch (range_.scale) {
        case NumberScale::Logarithmic:
            return qRound(curvedPositions * std::log(value / range_.min) / std::log(range_.max / range_.min));
        case NumberScale::Quadratic:
            return qRound(curvedPositions * std::sqrt((value - range_.min) / (range_.max - range_.min)));
        case NumberScale::OddOrZero: return static_cast<int>(value + 1) / 2;
        case NumberScale::Linear:
        case NumberScale::Hue: break;
        }
        return qRound((value - range_.min) / stride());
    }

    double unroundedValueAt(int position) const
    {
        const double share = 1.0 * position / curvedPositions;
        switch (range_.scale) {
        case NumberScale::Logarithmic: return range_.min * std::pow(range_.max / range_.min, share);
        case NumberScale::Quadratic: return range_.min + (range_.max - range_.min) * share * share;
        case NumberScale::OddOrZero: return 2 * position - 1;
        case NumberScale::Linear:
        case NumberScale::Hue: break;
        }
        return range_.min + position * stride();
    }

    double valueAt(int position) const
    {
        const double scale = std::pow(10, range_.decimals);
        return std::clamp(std::round(unroundedValueAt(position) * scale) / scale + 0.0, range_.min,
                          range_.max);
    }

    void display(double value)
    {
        value_ = value;
        const QSignalBlocker quietSlider(slider_);
        const QSignalBlocker quietBox(box_);
        if (valueAt(slider_->value()) != value) // Neighbouring positions may round to one value.
            slider_->setValue(positionOf(value));
        box_->setValue(value);
        reset_->setVisible(value != range_.initial);
    }

    void edit(double value)
    {
        display(value);
        onEdit_(value);
    }

    NumberRange range_;
    OnEdit onEdit_;
    double value_ = 0;
    QSlider* slider_ = new WheelWhenFocused<QSlider>;
    QDoubleSpinBox* box_ = new WheelWhenFocused<QDoubleSpinBox>;
    QToolButton* reset_ = nullptr;
};

class SwitchRow final : public ControlRow {
public:
    SwitchRow(const RowCaption& caption, const OnEdit& onEdit)
    {
        box_->setFocusPolicy(Qt::TabFocus); // After a click, Space should still freeze the picture.
        layOutRow(*this, *box_, caption)->addWidget(box_, 0, 1);
        connect(box_, &QCheckBox::clicked, this, [onEdit](bool on) { onEdit(on ? 1 : 0); });
    }

    void showValue(double value) override { box_->setChecked(value != 0); }

private:
    QCheckBox* box_ = new QCheckBox;
};

class ChoiceRow final : public ControlRow {
public:
    ChoiceRow(const RowCaption& caption, const std::map<int, QString>& choices, const OnEdit& onEdit)
    {
        for (const auto& [key, text] : choices)
            box_->addItem(text, key);
        layOutList(*this, *box_, caption);
        connect(box_, &QComboBox::activated, this, [this, onEdit] { onEdit(box_->currentData().toInt()); });
    }

    void showValue(double value) override
    {
        if (const int index = box_->findData(qRound(value)); index != box_->currentIndex())
            box_->setCurrentIndex(index);
    }

private:
    QComboBox* box_ = makeList("", {}, 0);
};

} // namespace

QGridLayout* layOutRow(QWidget& row, QWidget& control, const RowCaption& caption)
{
    row.setToolTip(literalTip(caption.help));
    control.setObjectName(caption.name);
    control.setAccessibleName(caption.label);
    control.setAccessibleDescription(caption.help);
    auto* grid = new QGridLayout(&row);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setHorizontalSpacing(4);
    grid->setVerticalSpacing(1);
    grid->setColumnStretch(0, 1);
    QLabel* label = makeLabel(caption.label);
    label->setWordWrap(true);
    grid->addWidget(label, 0, 0);
    return grid;
}

QToolButton* makeResetButton(QWidget& row, const RowCaption& caption, const std::function<void()>& reset)
{
    QToolButton* button =
        makeButton(makeAction(row, "reset", "Reset", {}, reset), makeIcon(Icon::Reset, colours::muted));
    button->setObjectName("reset");
    button->setAccessibleName("Reset " + caption.label);
    button->setIconSize({14, 14});
    QSizePolicy keepsItsPlace = button->sizePolicy();
    keepsItsPlace.setRetainSizeWhenHidden(true);
    button->setSizePolicy(keepsItsPlace);
    return button;
}

ControlRow* makeNumberRow(const RowCaption& caption, const NumberRange& range,
                          const ControlRow::OnEdit& onEdit)
{
    return new NumberRow(caption, range, onEdit);
}

QWidget* makeListRow(const RowCaption& caption, QWidget* list)
{
    auto* row = new QWidget;
    layOutList(*row, *list, caption);
    return row;
}

ControlRow* makeSwitchRow(const RowCaption& caption, const ControlRow::OnEdit& onEdit)
{
    return new SwitchRow(caption, onEdit);
}

ControlRow* makeChoiceRow(const RowCaption& caption, const std::map<int, QString>& choices,
                          const ControlRow::OnEdit& onEdit)
{
    return new ChoiceRow(caption, choices, onEdit);
}

} // namespace kernelcam
