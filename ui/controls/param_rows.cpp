#include "controls/param_rows.h"

#include "chain/dependencies.h"
#include "controls/range_slider.h"

#include "controls/matrix_editor.h"
#include "controls/picture_row.h"
#include "look/widgets.h"
#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>
#include <cmath>

namespace kernelcam {
namespace {

// The slider position just below the minimum means "auto".
double automaticPlaceOf(const Param& param)
{
    return param.min - std::pow(10, -param.decimals);
}

double rowValueOf(const Settings& settings, const Param& param)
{
    if (param.type == ParamType::Switch)
        return settings.isOn(param) ? 1 : 0;
    return param.type == ParamType::Choice
               ? settings.choice<int>(param)
               : settings.unlessAutomatic(param).value_or(automaticPlaceOf(param));
}

ControlRow* makeValueRow(const RowCaption& caption, const Param& param,
                         const std::function<void(const Value&)>& set)
{
    if (param.type == ParamType::Switch)
        return makeSwitchRow(caption, [set](double on) { set(on != 0); });
    if (param.type == ParamType::Choice) {
        std::map<int, QString> choices;
        for (std::size_t i = 0; i < param.choices.size(); ++i) {
            const QString title = qt(param.titleOfChoice(i));
            choices.emplace(i, title.left(1).toUpper() + title.mid(1) + qt(param.unit));
        }
        return makeChoiceRow(caption, choices,
                             [set, &param](double index) { set(std::string(param.choices[qRound(index)])); });
    }
    if (param.unit == shareUnit) {
        return makeNumberRow(caption,
                             {.min = 100 * param.min,
                              .max = 100 * param.max,
                              .initial = std::round(100 * rowValueOf({}, param)),
                              .unit = "%"},
                             [set](double percent) { set(percent / 100); });
    }
    const bool automatic = param.canBeAutomatic();
    return makeNumberRow(caption,
                         {automatic ? automaticPlaceOf(param) : param.min, param.max, rowValueOf({}, param),
                          std::pow(10, -param.decimals), param.decimals, param.scale, qt(param.unit),
                          qt(automatic ? automaticValue : param.zeroMeans)},
                         [set, &param](double value) {
                             set(value < param.min ? Value(std::string(automaticValue)) : Value(value));
                         });
}

ParamRow makeInputRow(const RowCaption& caption, const Control& control, const ParamModels& models)
{
    ChainEditor& editor = models.editor;
    const std::string& key = control.key;
    List* list = makeList("", {}, 0);
    const auto fill = [list, key, &editor](const Views& views) {
        const Chain& chain = editor.chain();
        list->clear();
        for (const std::string& view : views)
            list->addItem(view.empty() ? "Nothing" : qt(chain.view(view).title()), qt(view));
        list->setCurrentIndex(list->findData(qt(chain.text(key))));
    };
    QObject::connect(list, &QComboBox::activated, list,
                     [list, key, &editor] { editor.set(key, list->currentData().toString().toStdString()); });

    // The user's own steps come straight after the source, because the standard views are many.
    const auto refresh = [fill, key, &editor, listed = std::make_shared<std::pair<Views, std::string>>()] {
        const Chain& chain = editor.chain();
        Views views = possibleInputs(chain, *chain.control(key).step);
        if (!chain.text(key).empty())
            addMissing(views, {chain.text(key)});
        const auto isAdded = [&](const std::string& view) { return !chain.view(view).step->isStandard(); };
        std::rotate(views.begin() + 1, std::find_if(views.begin() + 1, views.end(), isAdded), views.end());
        if (chain.control(key).param->isOptionalInput())
            views.insert(views.begin(), "");
        if (const std::pair wanted(views, chain.text(key)); std::exchange(*listed, wanted) != wanted)
            fill(views);
    };
    return {makeListRow(caption, list), refresh};
}

// It offers the usual values, and takes any other as it is typed.
ParamRow makeTextRow(const RowCaption& caption, const Control& control, const ParamModels& models)
{
    ChainEditor& editor = models.editor;
    List* list = makeList("", {}, 0);
    list->setEditable(true);
    list->lineEdit()->setAccessibleName(caption.label);
    list->setInsertPolicy(QComboBox::NoInsert);
    list->setFocusPolicy(Qt::StrongFocus);
    for (const std::string_view choice : control.param->choices)
        list->addItem(qt(choice));
    const auto refresh = [list, key = control.key, &editor] {
        list->setEditText(qt(editor.chain().text(key)));
    };
    const auto set = [list, refresh, key = control.key, &editor] {
        // The box also loses the keyboard as its step is removed.
        if (std::ranges::count(editor.chain().controls(), key, &Control::key) == 0)
            return;
        editor.set(key, list->currentText().toStdString());
        refresh();
    };
    QObject::connect(list, &QComboBox::activated, list, set);
    QObject::connect(list->lineEdit(), &QLineEdit::editingFinished, list, set);
    return {makeListRow(caption, list), refresh};
}

ParamRow makeBoundedRangeRow(const RowCaption& caption, const Control& control, const ParamModels& models)
{
    ChainEditor& editor = models.editor;
    const Param& param = *control.param;
    const std::string& key = control.key;
    auto* row = new QWidget;
    auto* slider = new RangeSlider(
        param, [key, &editor](Interval range) { editor.set(key, formatRange(range)); },
        [&editor](bool dragging) { editor.setDragging(dragging); });
    auto* box = new QLineEdit;
    box->setObjectName(caption.name + ".text");
    box->setAccessibleName(caption.label);
    box->setAlignment(Qt::AlignRight);
    box->setFixedWidth(row->fontMetrics().horizontalAdvance("0000..00000") + 12);
    QToolButton* reset = makeResetButton(
        *row, caption, [key, &param, &editor] { editor.set(key, formatValue(defaultValue(param))); });

    QGridLayout* grid = layOutRow(
        *row, *slider,
        {caption.name, caption.label + (param.unit.empty() ? "" : ", " + qt(param.unit)), caption.help});
    grid->addWidget(reset, 0, 1);
    grid->addWidget(box, 0, 2);
    grid->addWidget(slider, 1, 0, 1, 3);

    const auto refresh = [=, &param, &editor] {
        const Settings& settings = editor.chain().settingsOf(editor.chain().control(key));
        const Interval range = settings.range(param);
        slider->showRange(range);
        // A limit that no picture reaches is left open, as it can be typed.
        const bool isOpen = range.high == param.max && param.max > 1e6;
        box->setText(qt(isOpen ? formatValue(range.low) + ".." : formatRange(range)));
        reset->setVisible(settings.value(param) != defaultValue(param));
    };
    QObject::connect(box, &QLineEdit::editingFinished, box, [box, refresh, key, &editor] {
        if (!box->isModified() || editor.chain().findStep(key.substr(0, key.find('.'))) == nullptr)
            return;
        editor.set(key, box->text().toStdString());
        refresh();
    });
    return {row, refresh};
}

ParamRow makeShapeRow(const RowCaption& caption, const Control& control, const ParamModels& models)
{
    const Param& param = *control.param;
    ChainEditor& editor = models.editor;
    auto* row = new QWidget;
    QPushButton* draw = makeSketchButton("Draw", control.key, models.inspection);
    QToolButton* reset = makeResetButton(*row, caption, [key = control.key, &param, &editor] {
        editor.set(key, formatValue(defaultValue(param)));
    });
    QGridLayout* grid = layOutRow(*row, *draw, caption);
    grid->addWidget(reset, 0, 1);
    grid->addWidget(draw, 0, 2);
    if (param.type == ParamType::Zones) {
        draw->setText("Zone");
        grid->addWidget(makeSketchButton("Line", control.key, models.inspection, true), 0, 3);
        QLabel* hint = makeLabel(
            "Drag a zone to move it, or with Ctrl to copy it. Double-click to name or remove it.", "muted");
        hint->setWordWrap(true);
        grid->addWidget(hint, 1, 0, 1, 4);
    }
    return {row, [reset, key = control.key, &param, &editor] {
                reset->setVisible(editor.chain().text(key) != formatValue(defaultValue(param)));
            }};
}

ParamRow makeScaleRow(const RowCaption& caption, const Control& control, const ParamModels& models)
{
    ParamRow row = makeTextRow(caption, control, models);
    QPushButton* ruler = makeSketchButton("Measure a known length", control.key, models.inspection, true);
    ruler->setObjectName(caption.name + ".ruler");
    static_cast<QGridLayout*>(row.widget->layout())->addWidget(ruler, 1, 0, 1, 2);
    return row;
}

ParamRow makeCodeRow(const RowCaption& /*caption*/, const Control& control, const ParamModels& models)
{
    return {makePushButton("editCode", "Edit the code",
                           [&code = models.code, name = control.step->name] { code.choose(name); }),
            [] {}};
}

ParamRow makeMatrixRow(const RowCaption& /*caption*/, const Control& control, const ParamModels& models)
{
    auto* matrix = new MatrixEditor(control, models.editor);
    return {matrix, [matrix] { matrix->refresh(); }};
}

ParamRow makeSimpleRow(const RowCaption& caption, const Control& control, const ParamModels& models)
{
    ChainEditor& editor = models.editor;
    const Param& param = *control.param;
    const std::string& key = control.key;
    ControlRow* row = makeValueRow(
        caption, param, [key, &editor](const Value& value) { editor.set(key, formatValue(value)); });
    row->onDrag = [&editor](bool dragging) { editor.setDragging(dragging); };
    return {row, [row, key, &param, &editor] {
                const Chain& chain = editor.chain();
                const double value = rowValueOf(chain.settingsOf(chain.control(key)), param);
                row->showValue(param.unit == shareUnit ? std::round(100 * value) : value);
            }};
}

using ParamEditor = ParamRow (*)(const RowCaption&, const Control&, const ParamModels&);

ParamEditor editorFor(const Param& param)
{
    switch (param.type) {
    case ParamType::Input: return makeInputRow;
    case ParamType::Range: return param.choices.empty() ? makeBoundedRangeRow : makeTextRow;
    case ParamType::CodeFile:
    case ParamType::File:
    case ParamType::Text: return makeTextRow;
    case ParamType::PixelLength: return makeScaleRow;
    case ParamType::Zones:
    case ParamType::Polygons:
    case ParamType::Quadrilateral:
    case ParamType::Rectangle: return makeShapeRow;
    case ParamType::Picture: return makePictureRow;
    case ParamType::Code: return makeCodeRow;
    case ParamType::Matrix: return makeMatrixRow;
    case ParamType::Number:
    case ParamType::Switch:
    case ParamType::Choice: break;
    }
    return makeSimpleRow;
}

} // namespace

QPushButton* makeSketchButton(const QString& text, const std::string& target, Inspection& inspection,
                              bool isLine)
{
    const auto isInUse = [=, &inspection] {
        return inspection.state().sketched == target && inspection.state().sketchesLine == isLine;
    };
    QPushButton* button = makePushButton(isLine ? "sketchLine" : "sketch", text, [=, &inspection] {
        inspection.change([&, wasInUse = isInUse()](Inspection::State& state) {
            state.sketched = wasInUse ? "" : target;
            state.sketchesLine = isLine;
        });
    });
    button->setCheckable(true);
    follow(inspection, &Inspection::changed, *button, [button, isInUse] { button->setChecked(isInUse()); });
    return button;
}

ParamRow makeParamRow(const Control& control, const ParamModels& models)
{
    const Param& param = *control.param;
    const RowCaption caption{qt(control.key), qt(param.label), qt(param.help) + " (" + qt(control.key) + ")"};
    return editorFor(param)(caption, control, models);
}

} // namespace kernelcam
