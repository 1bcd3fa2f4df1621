package command

import (
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/plumb-tf/plumb/internal/notices"
)

const noticesFile = "THIRD_PARTY_NOTICES.txt"

// Notices writes the licences of what a Go program is linked with, for its release archives.
var Notices = Command{do: func(r *run) hcl.Diagnostics {
	const summary = "Failed to collect the licences"
	pattern := "."
	if len(r.args) > 0 {
		pattern = r.args[0]
	}
	collected, err := notices.Collect(r.ctx, r.dir, pattern, r.env.Environ)
	if err != nil {
		return failed(summary, err)
	}
	if err := os.WriteFile(r.path(noticesFile), collected.Text, 0o666); err != nil {
		return failed(summary, err)
	}
	if len(collected.Missing) > 0 {
		r.warn("Some modules have no licence file", "Find out on what terms you may pass these on:\n\n  %s", strings.Join(collected.Missing, "\n  "))
		r.flush()
	}
	return r.printLine("Wrote " + noticesFile + ".")
}}
