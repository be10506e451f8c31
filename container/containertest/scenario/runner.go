package scenario

import (
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"golang.org/x/tools/txtar"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

// Runner runs scenarios on a provider.
type Runner struct {
	// New returns a new protocol server, as a ProtoV5ProviderFactories entry does.
	// It takes the place of Provider and Server.
	New func() (tfprotov5.ProviderServer, error)
	// Provider returns a new instance of the provider.
	Provider func() *schema.Provider
	// Server, if set, makes the provider's protocol server, to put a wrapper around it.
	Server func(*schema.Provider) tfprotov5.ProviderServer
	// Arguments, if set, returns the HCL inside the provider block. The default
	// sets project, access_token, container_custom_endpoint and
	// compute_custom_endpoint, as far as the provider has them. The endpoint ends in /v1/.
	Arguments func(endpoint string) string
	// Update rewrites the plan, sent, held and state sections to what happened.
	// It adds a missing plan or sent, and fills an empty held. It prints each
	// change to standard output, which go test shows with -v. An empty plan or
	// sent that no longer holds is still a failure.
	Update bool
	// OverwriteEmpty lets Update fill an empty plan or sent too.
	OverwriteEmpty bool
	// Serial runs one scenario at a time, for a provider with global state.
	Serial bool
	// OwnProject gives each scenario a project of its own in place of "p", for
	// a provider with a global cache. The name depends only on the file's path.
	// It is set even if there are Arguments, which must then leave project out.
	OwnProject bool
}

// Run runs the .txtar file at path, or all under it, as subtests.
// Unless TF_LOG is set it silences the standard logger, where the SDK chatters.
func (r Runner) Run(t *testing.T, path string) {
	t.Helper()
	if os.Getenv("TF_LOG") == "" {
		log.SetOutput(io.Discard)
	}
	var files []string
	err := filepath.WalkDir(path, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(file, ".txtar") {
			files = append(files, file)
		}
		return err
	})
	if err != nil || len(files) == 0 || (r.Provider == nil) == (r.New == nil) {
		t.Fatalf("need either New or Provider, and .txtar files under %s; found %d files (error: %v)", path, len(files), err)
	}
	if _, err := r.server(); err != nil {
		t.Fatalf("no scenario can run: %v", err)
	}
	for _, file := range files {
		name, err := filepath.Rel(path, file)
		if err != nil || name == "." {
			name = filepath.Base(file)
		}
		t.Run(filepath.ToSlash(strings.TrimSuffix(name, ".txtar")), func(t *testing.T) {
			if !r.Serial {
				t.Parallel()
			}
			for _, failure := range r.runFile(t, file) {
				t.Errorf("%s: %s", file, failure)
			}
		})
	}
}

func (r Runner) runFile(t *testing.T, file string) []string {
	t.Helper()
	text, err := textfile.Read(file)
	if err != nil {
		return []string{err.Error()}
	}
	s, err := parse(text)
	if err != nil {
		return []string{err.Error()}
	}
	if r.OwnProject {
		s.project = fmt.Sprintf("p-%08x", crc32.ChecksumIEEE([]byte(filepath.ToSlash(file))))
	}
	execute := func(t *testing.T, s *script, gke *containertest.Server) ([]*outcome, error) {
		return r.inProcess(t.Context(), s, gke)
	}
	if os.Getenv("TF_ACC") != "" {
		execute = r.throughTerraform
	} else if reason, needed := s.section("needs-terraform"); needed {
		if err := r.checkNames(t.Context(), s); err != nil {
			return []string{err.Error()}
		}
		t.Skipf("needs Terraform (set TF_ACC=1): %s", strings.TrimSpace(reason))
	}
	gke, err := s.start()
	if err != nil {
		return []string{err.Error()}
	}
	defer gke.Close()

	outcomes, err := execute(t, s, gke)
	before := slices.Clone(s.archive.Files)
	failures := r.judge(s, outcomes)
	if err == nil && r.Update && len(failures) == 0 {
		err = save(file, s, before)
	}
	if err != nil {
		failures = append(failures, err.Error())
	}
	return failures
}

// save writes an updated scenario, and prints how its sections differ from before.
func save(file string, s *script, before []txtar.File) error {
	var report strings.Builder
	for _, f := range s.archive.Files {
		i := slices.IndexFunc(before, func(old txtar.File) bool { return old.Name == f.Name })
		if i < 0 {
			fmt.Fprintf(&report, "%s: added %s\n%s", file, f.Name, lineDiff("", string(f.Data)))
		} else if old := string(before[i].Data); old != string(f.Data) {
			fmt.Fprintf(&report, "%s: changed %s\n%s", file, f.Name, lineDiff(old, string(f.Data)))
		}
	}
	if report.Len() == 0 {
		return nil
	}
	if err := os.WriteFile(file, s.format(), 0o600); err != nil {
		return err
	}
	_, err := os.Stdout.WriteString(report.String())
	return err
}
