#pragma once

#include "core/pass.h"

namespace kernelcam {

// Finds straight lines by Hough's transform, in steps of one pixel and one degree.

inline constexpr View linesView{
    .name = "lines",
    .title = "Lines",
    .help = "The lines that were found, drawn over another view.",
    .format = PixelFormat::Bgr,
};

Geometry geometryOfVotes(const Settings& settings, const Geometry& input, const Pictures* pictures);

inline constexpr View linesVotesView{
    .name = "votes",
    .title = "Votes",
    .help = "The votes for every line, with its angle across and its distance down. A bright spot is a line.",
    .chooseGeometry = geometryOfVotes,
};

inline constexpr View linesTableView{
    .name = "table",
    .title = "Table",
    .help = "A row for each line, with the strongest first.",
    .format = PixelFormat::Table,
};

inline constexpr std::array<TableColumn, 7> lineColumnList{
    {{"rho", 1}, {"theta", 6}, {"votes"}, {"x0", 2}, {"y0", 2}, {"x1", 2}, {"y1", 2}}};
inline constexpr auto lineColumns = addressesOf(lineColumnList);

inline constexpr Param linesInput{
    .key = "lines.input",
    .label = "Input",
    .help = "Each pixel of 255 in this view votes for the lines through it. Canny's edges suit it.",
    .type = ParamType::Input,
    .initial = "canny",
    .form = InputForm::Grey,
};

inline constexpr Param linesVotes{
    .key = "lines.votes",
    .label = "Votes",
    .help = "A line needs more votes than this.",
    .initial = 100.0,
    .min = 1,
    .max = 10000,
    .scale = NumberScale::Logarithmic,
};

inline constexpr Param linesAngles{
    .key = "lines.angles",
    .label = "Angles",
    .help = "Keeps the lines whose theta is in this range. An upright line has 0, and a level one 90.",
    .type = ParamType::Range,
    .initial = "0..180",
    .max = 180,
    .unit = "°",
};

inline constexpr Param linesCount{
    .key = "lines.count",
    .label = "Most lines",
    .help = "Only this many of the strongest lines are kept.",
    .initial = 100.0,
    .min = 1,
    .max = 10000,
    .scale = NumberScale::Logarithmic,
};

inline constexpr Param linesOver{
    .key = "lines.over",
    .label = "Draw over",
    .help = "The view on which the lines are drawn.",
    .type = ParamType::Input,
    .initial = "source",
    .form = InputForm::Colour,
};

inline constexpr Quantity lineCount{"{:.0f} lines"};

inline constexpr int lineAngleCount = 180;

struct VotedLine {
    int votes;
    int angle;
    int rho;
};

struct LineEnds {
    float x0;
    float y0;
    float x1;
    float y1;
};

// Returns each angle's cosine and sine, rounded as OpenCV rounds them.
std::array<Vector, lineAngleCount> lineNormals();

// Returns where a line enters and leaves the picture.
LineEnds endsOf(VotedLine line, Size size);

// Sorts the lines, keeps as many as the settings ask for, and returns their table.
std::shared_ptr<const Table> keepStrongest(std::vector<VotedLine>& lines, const Job& job);

Filter linesFilter();

} // namespace kernelcam
