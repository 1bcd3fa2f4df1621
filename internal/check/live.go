package check

import (
	"context"
	"errors"

	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/check/job"
)

// runLive runs the lifecycles, after the user has approved and the offline half has run. Its report
// counts even with an error, as it lists the leftovers. Run writes the findings' Steps to folders.
func runLive(context.Context, job.Job) (finding.Report, error) {
	return finding.Report{}, errors.New("the live check is not built yet")
}
