# SUMAC_IF_CFLAG(FLAG, [IF-REFUSED])
# Adds FLAG to SUMAC_CFLAGS if the compiler takes it. Clang only warns of a flag that it does not
# know, hence -Werror.
AC_DEFUN([SUMAC_IF_CFLAG],
[AC_MSG_CHECKING([whether $CC takes $1])
sumac_saved_CFLAGS=$CFLAGS
CFLAGS="-Werror $SUMAC_CFLAGS $1"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int main(void) { return 0; }]])],
  [sumac_takes_flag=yes], [sumac_takes_flag=no])
CFLAGS=$sumac_saved_CFLAGS
AC_MSG_RESULT([$sumac_takes_flag])
AS_IF([test $sumac_takes_flag = yes], [SUMAC_CFLAGS="$SUMAC_CFLAGS $1"], [$2])])

# SUMAC_TRY_CFLAGS(FLAGS)
AC_DEFUN([SUMAC_TRY_CFLAGS],
[for sumac_flag in m4_normalize([$1]); do
  SUMAC_IF_CFLAG([$sumac_flag])
done])

# SUMAC_REQUIRE_CFLAG(FLAG)
AC_DEFUN([SUMAC_REQUIRE_CFLAG],
[SUMAC_IF_CFLAG([$1], [AC_MSG_ERROR([$CC does not take $1; set CC to GCC or Clang])])])

# SUMAC_MISSING(WHAT, DEBIAN-PACKAGE, FEDORA-PACKAGE, SETTING)
AC_DEFUN([SUMAC_MISSING],
[AC_MSG_ERROR([cannot find $1.
Install $2 (Debian, Ubuntu) or $3 (Fedora), or give its folder as $4.])])

# SUMAC_REQUIRE_HEADER(HEADER, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([SUMAC_REQUIRE_HEADER],
[AC_CHECK_HEADER([$1], [], [SUMAC_MISSING([the header $1], [$2], [$3], [CPPFLAGS=-IFOLDER])],
  [AC_INCLUDES_DEFAULT])])

# SUMAC_REQUIRE_LIBRARY(LIBRARY, FUNCTION, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([SUMAC_REQUIRE_LIBRARY],
[AC_SEARCH_LIBS([$2], [$1], [],
  [SUMAC_MISSING([the library lib$1], [$3], [$4], [LDFLAGS=-LFOLDER])])])
