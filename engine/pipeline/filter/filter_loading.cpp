#include "engine/pipeline/filter/filter_loading.hpp"

#include "engine/formats/filter_file.hpp"
#include "engine/pipeline/filter/filter_consumers.hpp"
#include "engine/pipeline/tally/collectors.hpp"
#include "engine/structures/filter_internals.hpp"

namespace bitsieve {

void spool_hashes(JobFrame& frame, const Hashing& hashing, const Filter* holder, KeySpool& spool) {
  const Rule distinct;
  Aggregator aggregator(frame.workspace(), distinct);
  aggregator.open_group();
  {
    HashCollector collector(frame.workspace(), hashing, frame.dialect(), aggregator, holder);
    frame.scan(collector, hashing.type, hashing.matching);
    collector.flush();
  }
  aggregator.finish_reading();
  aggregator.drain(false, spool);
  spool.close();
}

void insert_spooled(KeySpool& spool, Filter& filter) {
  spool.for_each_batch([&](Hashes hashes) { FilterInternals::insert(filter, hashes); });
}

double insert_inputs(JobFrame& frame, Filter& filter) {
  if (filter.shape().kind == FilterKind::counting) {
    KeySpool spool(frame.workspace());
    spool_hashes(frame, hashing_of(filter), nullptr, spool);
    insert_spooled(spool, filter);
    return static_cast<double>(spool.count());
  }
  FilterFiller filler(frame.workspace().budget, frame.dialect(), filter);
  frame.scan(filler, filter.key_type(), filter.matching());
  filler.while_paused();
  return std::min(filler.most_keys(), static_cast<double>(frame.workspace().monitor.progress().rows));
}

void remove_inputs(JobFrame& frame, Filter& filter) {
  KeySpool spool(frame.workspace());
  spool_hashes(frame, hashing_of(filter), &filter, spool);
  spool.for_each_batch([&](Hashes hashes) {
    if (FilterInternals::remove(filter, hashes)) return;
    throw BadInput(
        "the filter cannot have held all of these keys, though it took each for present; remove only keys "
        "that were added");
  });
}

void deliver_filter(JobFrame& frame, Filter& filter, std::optional<double> most_keys, Writer& writer) {
  FilterInternals::set_origin(filter, frame.workspace().shapes.cells_found());
  frame.workspace().monitor.progress().results =
      FilterInternals::require_room(filter, most_keys).estimated_keys;
  frame.begin_writing();
  write_filter(filter, writer);
  writer.commit();
}

}  // namespace bitsieve
