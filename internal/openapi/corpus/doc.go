// Package corpus tests plumb new -openapi and plumb generate by building and running the providers that they write.
//
// Its tests are slow, and need PLUMB_TEST_SLOW=1 or CI=true. One reads large public documents, which are no part of
// the repository, from the directory that PLUMB_TEST_OPENAPI names.
package corpus
