# shellcheck shell=sh
# The environment of every test. make check sources this with top_srcdir and top_builddir set.

SUMAC=${top_builddir:?}/sumac
export top_srcdir top_builddir SUMAC

# Compiled kernels stay out of the home folder. Several builds can share $SUMAC_TEST_CACHE.
XDG_CACHE_HOME=${SUMAC_TEST_CACHE:-$top_builddir/tests/cache}
SUMAC_CACHE_DIR=$XDG_CACHE_HOME/sumac
POCL_CACHE_DIR=$XDG_CACHE_HOME/pocl
CUDA_CACHE_PATH=$XDG_CACHE_HOME/cuda
export XDG_CACHE_HOME SUMAC_CACHE_DIR POCL_CACHE_DIR CUDA_CACHE_PATH

# The user's tuning stays out of the tests, and theirs out of the user's folder.
export SUMAC_TUNING=none

# A warning in a kernel fails its build, unless the caller has set this to nothing.
export SUMAC_KERNEL_WARNINGS="${SUMAC_KERNEL_WARNINGS-1}"

# A locale that writes one half as 0,5. Tests that need it skip when the name is empty.
export SUMAC_TEST_COMMA_LOCALE=
if [ -f "$top_builddir/tests/locale/de_DE.UTF-8/LC_NUMERIC" ]; then
  export LOCPATH="$top_builddir/tests/locale"
  SUMAC_TEST_COMMA_LOCALE=de_DE.UTF-8
fi
