#ifndef SUMAC_TESTS_MODEL_FAULTS_H
#define SUMAC_TESTS_MODEL_FAULTS_H

/* Has contexts of its own. */
void test_faults(void);

#endif
