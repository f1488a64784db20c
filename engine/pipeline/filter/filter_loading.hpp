// How the keys of a job's inputs get into, or out of, a filter.
#pragma once

#include "bitsieve/filter.hpp"
#include "engine/pipeline/job_frame.hpp"
#include "engine/pipeline/tally/key_spool.hpp"
#include "engine/structures/key_hashing.hpp"

namespace bitsieve {

/// Fills the spool with the distinct hashes of the inputs' keys. `holder` is as for HashCollector.
void spool_hashes(JobFrame& frame, const Hashing& hashing, const Filter* holder, KeySpool& spool);
void insert_spooled(KeySpool& spool, Filter& filter);

/// Returns a likely bound on the number of distinct keys.
double insert_inputs(JobFrame& frame, Filter& filter);
/// Throws BadInput, with the filter half changed, if it turns out not to have held them all.
void remove_inputs(JobFrame& frame, Filter& filter);

/// Writes and commits it, unless it is overfull. `most_keys` bounds its keys, for the message.
void deliver_filter(JobFrame& frame, Filter& filter, std::optional<double> most_keys, Writer& writer);

}  // namespace bitsieve
