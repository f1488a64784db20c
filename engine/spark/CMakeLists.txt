# spark-submit knows a Python program by its extension, so the plain name is a link.
set(bin ${PROJECT_BINARY_DIR}/bin)
configure_file(bitsieve_spark.py ${bin}/bitsieve-spark.py COPYONLY)
file(CREATE_LINK bitsieve-spark.py ${bin}/bitsieve-spark SYMBOLIC)

if(BITSIEVE_INSTALL)
  install(PROGRAMS ${bin}/bitsieve-spark.py ${bin}/bitsieve-spark TYPE BIN)
endif()
