check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = tests/support/tap.c tests/support/tap.h
LDADD = tests/libsupport.la libinternal.la
EXTRA_DIST += tests/support/tap.sh tests/oracle

TESTS = $(check_PROGRAMS) $(shell_tests)
TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(LOG_DRIVER)
SH_LOG_COMPILER = $(SHELL)
AM_TESTS_ENVIRONMENT = top_srcdir='$(abs_top_srcdir)' SUMAC='$(abs_top_builddir)/sumac'; \
	export top_srcdir SUMAC;

check-full:
	SUMAC_TEST_FULL=1 $(MAKE) $(AM_MAKEFLAGS) check
.PHONY: check-full

include tests/base/Makefile.inc
include tests/device/Makefile.inc
include tests/element/Makefile.inc
include tests/mesh/Makefile.inc
include tests/form/Makefile.inc
include tests/linalg/Makefile.inc
include tests/io/Makefile.inc
include tests/tools/Makefile.inc
include tests/assemble/Makefile.inc
