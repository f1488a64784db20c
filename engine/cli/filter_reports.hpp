// What `bloom info` and `bloom plan` print.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "bitsieve/filter_jobs.hpp"

namespace bitsieve::cli {

std::string info_text(const Filter& filter);
std::string info_json(const Filter& filter);

/// For the recipe's kind, or else for each kind that can do what it asks, the default first.
std::vector<FilterShape> plan_each_kind(const FilterRecipe& recipe);

std::string plan_text(std::span<const FilterShape> shapes);
std::string plan_json(std::span<const FilterShape> shapes);
/// Rate against size for this and other numbers of hashes, with this shape marked.
std::string plan_svg(const FilterShape& chosen);

}  // namespace bitsieve::cli
