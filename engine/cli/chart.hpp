// A chart of false-positive rates, on a logarithmic axis, against size.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace bitsieve::cli {

struct Point {
  double x;
  double rate;
};

struct Series {
  std::string label;
  std::vector<Point> line{};
  std::vector<Point> dots{};
};

struct Mark {
  Point at;
  std::string label;
};

/// The axes run from 0 to x_most, and from 1 down to the power of ten at or below least_rate.
struct Chart {
  std::string title;
  std::string x_label;
  double x_most;
  double least_rate;
  std::vector<Series> series{};
  std::optional<Mark> mark{};
};

/// The chart's texts are the program's own, and are not escaped.
std::string to_svg(const Chart& chart);

}  // namespace bitsieve::cli
