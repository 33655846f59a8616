check_PROGRAMS += tests/picture/files tests/picture/plots
shell_tests += tests/picture/program.sh tests/picture/vtk.sh
EXTRA_DIST += tests/picture/vtk_reader.py

check_LTLIBRARIES += tests/picture/libfixture.la
tests_picture_libfixture_la_SOURCES = tests/picture/fixture.c tests/picture/fixture.h

tests_picture_files_SOURCES = \
	tests/picture/files.c \
	tests/picture/files.h \
	tests/picture/samples.c \
	tests/picture/series.c
tests_picture_files_LDADD = tests/picture/libfixture.la $(LDADD)

tests_picture_plots_SOURCES = tests/picture/plots.c $(fault_sources)
tests_picture_plots_LDFLAGS = $(fault_flags)
tests_picture_plots_LDADD = tests/picture/libfixture.la $(LDADD)
