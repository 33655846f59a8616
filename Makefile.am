ACLOCAL_AMFLAGS = -I build-aux/m4

AM_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)/src -I$(srcdir)/tests -I$(srcdir) -D_GNU_SOURCE \
	-DCL_TARGET_OPENCL_VERSION=120
# Contraction would make the host's tables differ between machines.
AM_CFLAGS = -std=c11 -ffp-contract=off -fvisibility=hidden -Wall -Wextra -Wpedantic -Wconversion \
	-Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wcast-qual -Wformat=2 -Wvla

include_HEADERS = include/sumac.h

# Tests link the objects directly, to reach what the installed library hides.
noinst_LTLIBRARIES = libinternal.la
libinternal_la_SOURCES =
nodist_libinternal_la_SOURCES = embedded_files.c
lib_LTLIBRARIES = libsumac.la
libsumac_la_SOURCES =
libsumac_la_LIBADD = libinternal.la

bin_PROGRAMS =
dist_man_MANS =
embedded =
check_PROGRAMS =
shell_tests =
EXTRA_DIST = build-aux/embed.sh $(embedded) $(shell_tests)
CLEANFILES = embedded_files.c

embedded_files.c: build-aux/embed.sh $(embedded) Makefile
	$(AM_V_GEN)$(SHELL) $(srcdir)/build-aux/embed.sh $(srcdir) $(embedded) >$@.tmp && mv $@.tmp $@

include src/base/Makefile.inc
include src/device/Makefile.inc
include src/element/Makefile.inc
include src/mesh/Makefile.inc
include src/space/Makefile.inc
include src/form/Makefile.inc
include src/linalg/Makefile.inc
include src/sum/Makefile.inc
include src/assemble/Makefile.inc
include src/io/Makefile.inc
include src/tools/Makefile.inc
include tests/Makefile.inc
