#include "engine/cli/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace bitsieve::cli {
namespace {

constexpr double width = 760;
constexpr double height = 480;
constexpr double left = 80;
constexpr double right = 730;
constexpr double top = 50;
constexpr double bottom = 420;

/// Okabe and Ito's, which stay apart for the colour-blind.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"};

class Canvas {
 public:
  explicit Canvas(const Chart& chart)
      : x_most_(chart.x_most),
        decades_(static_cast<int>(std::max(std::ceil(-std::log10(chart.least_rate)), 1.0))) {}

  template <class... Arguments>
  void add(fmt::format_string<Arguments...> element, Arguments&&... arguments) {
    svg_ += fmt::format(element, std::forward<Arguments>(arguments)...) + '\n';
  }

  void text(double at_x, double at_y, std::string_view anchor, std::string_view words,
            std::string_view more = "") {
    add(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" {}>{}</text>)", at_x, at_y, anchor, more, words);
  }

  void grid() {
    for (int decade = 0; decade <= decades_; decade += 1 + (decades_ / 14)) {
      const double rate = std::pow(10, -decade);
      add(R"(<path d="M{} {:.1f}H{}" stroke="#ddd"/>)", left, y(rate), right);
      text(left - 8, y(rate) + 4, "end",
           decade <= 4 ? fmt::format("{:g}%", 100 * rate) : fmt::format("1e-{}", decade));
    }
    double step = std::pow(10, std::floor(std::log10(x_most_ / 5)));
    if (x_most_ / step > 10) step *= x_most_ / step > 20 ? 5 : 2;
    for (int tick = 0; tick * step <= x_most_; ++tick) {
      add(R"(<path d="M{:.1f} {}V{}" stroke="#ddd"/>)", x(tick * step), top, bottom);
      text(x(tick * step), bottom + 18, "middle", fmt::format("{:g}", tick * step));
    }
    add(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="none" stroke="#666"/>)", left, top, right - left,
        bottom - top);
  }

  void plot(const Series& series, std::string_view colour) {
    std::string points;
    for (const Point& point : series.line) points += fmt::format("{:.1f},{:.1f} ", x(point.x), y(point.rate));
    add(R"svg(<polyline points="{}" fill="none" stroke="{}" stroke-width="2" clip-path="url(#plot)"/>)svg",
        points, colour);
    for (const Point& point : series.dots)
      add(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4" fill="{}"/>)", x(point.x), y(point.rate), colour);
  }

  void mark(const Mark& mark) {
    const double at_x = x(mark.at.x);
    const double at_y = y(mark.at.rate);
    add(R"(<path d="M{} {:.1f}H{:.1f}V{}" fill="none" stroke="#222" stroke-dasharray="4 4"/>)", left, at_y,
        at_x, bottom);
    add(R"(<circle cx="{:.1f}" cy="{:.1f}" r="6" fill="#222" stroke="white" stroke-width="2"/>)", at_x, at_y);
    // Falling curves leave the space below and to the left empty.
    text(at_x - 10, at_y + 22, "end", mark.label, R"(font-weight="bold")");
  }

  [[nodiscard]] const std::string& svg() const { return svg_; }

 private:
  [[nodiscard]] double x(double value) const { return left + ((right - left) * value / x_most_); }
  [[nodiscard]] double y(double rate) const { return top + ((bottom - top) * -std::log10(rate) / decades_); }

  double x_most_;
  int decades_;
  std::string svg_;
};

}  // namespace

std::string to_svg(const Chart& chart) {
  Canvas canvas(chart);
  canvas.add(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="13" fill="#222">)",
      width, height);
  canvas.add(R"(<rect width="{}" height="{}" fill="white"/>)", width, height);
  canvas.add(R"(<clipPath id="plot"><rect x="{}" y="{}" width="{}" height="{}"/></clipPath>)", left, top,
             right - left, bottom - top);
  canvas.text((left + right) / 2, 30, "middle", chart.title, R"(font-size="17")");
  canvas.text((left + right) / 2, bottom + 44, "middle", chart.x_label);
  canvas.text(-(top + bottom) / 2, 20, "middle", "False-positive rate", R"svg(transform="rotate(-90)")svg");
  canvas.grid();
  for (std::size_t i = 0; i < chart.series.size(); ++i)
    canvas.plot(chart.series[i], colours[i % colours.size()]);
  canvas.add(R"(<rect x="{}" y="{}" width="130" height="{}" fill="white" stroke="#ddd"/>)", right - 140,
             top + 10, (20 * chart.series.size()) + 10);
  for (std::size_t i = 0; i < chart.series.size(); ++i) {
    const double row = top + 25 + (20 * static_cast<double>(i));
    canvas.add(R"(<path d="M{} {}h24" stroke="{}" stroke-width="2"/>)", right - 130, row,
               colours[i % colours.size()]);
    canvas.text(right - 98, row + 4, "start", chart.series[i].label);
  }
  if (chart.mark) canvas.mark(*chart.mark);
  return canvas.svg() + "</svg>\n";
}

}  // namespace bitsieve::cli
