package problem

import (
	"errors"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Failure is an error that has the two parts of a diagnostic.
type Failure struct{ Summary, Detail string }

func (f *Failure) Error() string { return f.Summary + ": " + f.Detail }

// Diagnose returns an error as a diagnostic. The summary is for one that is not a [Failure].
func Diagnose(summary string, err error) hcl.Diagnostics {
	if f, ok := errors.AsType[*Failure](err); ok {
		return Error(f.Summary, nil, "%s", f.Detail)
	}
	return Error(summary, nil, "%s.", strings.TrimSuffix(err.Error(), "."))
}
