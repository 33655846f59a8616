EXTRA_DIST += fortran/module.awk fortran/sumac.f90.in
CLEANFILES += sumac.f90 sumac.mod

sumac.f90: fortran/module.awk fortran/sumac.f90.in declarations.txt
	$(AM_V_GEN)$(AWK) -f $(srcdir)/fortran/module.awk declarations.txt \
		$(srcdir)/fortran/sumac.f90.in >$@.tmp && mv $@.tmp $@

if FORTRAN
AM_FCFLAGS = $(SUMAC_FCFLAGS)

# A library of its own, so that programs in C need no Fortran runtime.
lib_LTLIBRARIES += libsumac_fortran.la
nodist_libsumac_fortran_la_SOURCES = sumac.f90
libsumac_fortran_la_LIBADD = libsumac.la
libsumac_fortran_la_LIBTOOLFLAGS =
libsumac_fortran_la_LDFLAGS = -version-info $(SUMAC_VERSION_INFO) -no-undefined
pkgconfig_DATA += sumac-fortran.pc

# The source is for users of another compiler.
moduledir = $(pkglibdir)/fortran
module_DATA = sumac.mod sumac.f90
sumac.mod: libsumac_fortran.la
endif
