package main

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/roundtrip"
	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

const roundTripHelp = `Usage: gkeshim roundtrip [flags] FILE.tf [NEXT.tf ...]

Each file (.tf or .tf.json) is the next version of one configuration. Its GKE
clusters and node pools are planned and applied against an emulator. The report
shows the plan, the requests, what GKE holds, which state values are GKE's
defaults, and whether the next plan is empty.

Exit status: 0 if every step converges, 1 if one does not or is refused, 2 on
bad usage.
`

func roundTrip(ctx context.Context, args []string, c console) int {
	f := newFlags("roundtrip")
	asJSON := f.Bool("json", false, "print the report as JSON")
	paths, code, done := f.parse(args, roundTripHelp, c)
	if done {
		return code
	} else if len(paths) == 0 {
		return c.fail(exitUsage, errors.New("no file given; see gkeshim roundtrip --help"))
	}
	files := make([]roundtrip.File, len(paths))
	for i, path := range paths {
		text, err := textfile.Read(path)
		if unreadable := new(fs.PathError); errors.As(err, &unreadable) {
			return c.fail(exitUsage, err)
		}
		files[i] = roundtrip.File{Name: path, Text: text, Err: err}
	}
	gke, err := containertest.NewServer(f.dialects...)
	if err != nil {
		return c.fail(exitUsage, err)
	}
	defer gke.Close()
	if err := f.seed(gke.Emulator); err != nil {
		return c.fail(exitUsage, err)
	}
	report, err := roundtrip.Run(ctx, gke, files)
	if err == nil && *asJSON {
		encoder := json.NewEncoder(c.out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(report)
	} else if err == nil {
		c.print(report.Text())
	}
	if err != nil {
		return c.fail(exitFailed, err)
	} else if !report.Converged() {
		return exitFailed
	}
	return exitOK
}
