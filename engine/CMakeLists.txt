find_package(TBB REQUIRED)
find_package(fmt REQUIRED) # std::format would add seconds of compiling to each source that has a message.
find_package(BZip2 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(bitsieve_modules REQUIRED IMPORTED_TARGET ${BITSIEVE_PKG_CONFIG_MODULES})
pkg_check_modules(xxhash REQUIRED libxxhash>=0.8) # Its header alone; XXH3 is stable from 0.8.

add_library(
  bitsieve_engine
  formats/bitmap_file.cpp
  formats/cell_splitter.cpp
  formats/filter_file.cpp
  formats/line_dialect.cpp
  formats/line_range.cpp
  formats/line_reader.cpp
  formats/number_faults.cpp
  formats/number_parser.cpp
  formats/number_printer.cpp
  formats/opening.cpp
  formats/parquet_header.cpp
  formats/record_cutter.cpp
  formats/roaring_encoder.cpp
  formats/row_framer.cpp
  formats/row_hasher.cpp
  formats/shape_check.cpp
  formats/stored_decoder.cpp
  formats/stored_output.cpp
  formats/stored_reader.cpp
  formats/stored_text.cpp
  formats/table_by_first_row.cpp
  formats/table_by_name.cpp
  formats/table_reader.cpp
  formats/table_top.cpp
  formats/text_source.cpp
  formats/top_rows.cpp
  formats/value_sink.cpp
  io/byte_source.cpp
  io/codec.cpp
  io/compression.cpp
  io/exact_reader.cpp
  io/file.cpp
  io/file_lock.cpp
  io/file_names.cpp
  io/gathering_writer.cpp
  io/input.cpp
  io/links.cpp
  io/recycling_writes.cpp
  io/replacement_file.cpp
  io/spill_file.cpp
  io/writer.cpp
  pipeline/budget.cpp
  pipeline/exchange/blocks.cpp
  pipeline/exchange/map.cpp
  pipeline/exchange/merge.cpp
  pipeline/exchange/ranked_parts.cpp
  pipeline/exchange/reduce.cpp
  pipeline/exchange/terms.cpp
  pipeline/file_checks.cpp
  pipeline/filter/filter_consumers.cpp
  pipeline/filter/filter_design.cpp
  pipeline/filter/filter_jobs.cpp
  pipeline/filter/filter_loading.cpp
  pipeline/head_printer.cpp
  pipeline/input_opener.cpp
  pipeline/job.cpp
  pipeline/job_calls.cpp
  pipeline/job_checks.cpp
  pipeline/job_frame.cpp
  pipeline/number_delivery.cpp
  pipeline/outlet.cpp
  pipeline/page_pool.cpp
  pipeline/ranking.cpp
  pipeline/scanner.cpp
  pipeline/sift/key_index.cpp
  pipeline/sift/key_table.cpp
  pipeline/sift/number_plane.cpp
  pipeline/sift/overflow.cpp
  pipeline/sift/partition.cpp
  pipeline/sift/sift_feeder.cpp
  pipeline/sift/sifter.cpp
  pipeline/sift/table_hash.cpp
  pipeline/stored_delivery.cpp
  pipeline/tally/aggregator.cpp
  pipeline/tally/chunk.cpp
  pipeline/tally/chunk_writer.cpp
  pipeline/tally/collectors.cpp
  pipeline/tally/folder.cpp
  pipeline/tally/key_batch.cpp
  pipeline/tally/key_sample.cpp
  pipeline/tally/key_spool.cpp
  pipeline/tally/key_store.cpp
  pipeline/tally/partitioner.cpp
  pipeline/tally/plane_tallier.cpp
  pipeline/tally/planner.cpp
  pipeline/tally/run_reader.cpp
  pipeline/tally/run_tallier.cpp
  pipeline/tally/running_set.cpp
  pipeline/tally/selection.cpp
  pipeline/tally/stored_collector.cpp
  pipeline/tally/sweeper.cpp
  pipeline/tape.cpp
  pipeline/text_delivery.cpp
  structures/bitmap.cpp
  structures/bitmap_algebra.cpp
  structures/filter.cpp
  structures/filter_probes.cpp
  structures/filter_shape.cpp
  structures/key_hashing.cpp
  structures/occurrence_counter.cpp
  structures/text_matching.cpp
  support/machine.cpp
  support/pages.cpp
  support/parallel.cpp
  support/printable.cpp
  support/runtime.cpp)
add_library(bitsieve::engine ALIAS bitsieve_engine)
bitsieve_configure(bitsieve_engine)
set_target_properties(
  bitsieve_engine
  PROPERTIES OUTPUT_NAME bitsieve
             EXPORT_NAME engine
             VERSION ${PROJECT_VERSION}
             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(bitsieve_engine PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(bitsieve_engine SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
target_compile_features(bitsieve_engine PUBLIC cxx_std_23)
target_link_libraries(bitsieve_engine PRIVATE BZip2::BZip2 fmt::fmt PkgConfig::bitsieve_modules TBB::tbb)
set_source_files_properties(support/runtime.cpp PROPERTIES COMPILE_DEFINITIONS BITSIEVE_VERSION="${PROJECT_VERSION}")

# Apart from the dependencies' include paths, where GNU libiconv's header could hide the C library's.
add_library(bitsieve_decoder OBJECT io/decoder.cpp)
bitsieve_configure(bitsieve_decoder)
target_include_directories(bitsieve_decoder PRIVATE include)
target_sources(bitsieve_engine PRIVATE $<TARGET_OBJECTS:bitsieve_decoder>)

if(BITSIEVE_BUILD_COMMAND)
  add_subdirectory(cli)
  add_subdirectory(spark)
endif()
