package replay

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/secret"
)

// scrubber replaces what identifies a log's owner. The same text always gets the
// same stand-in, so that requests and replies still agree. A stand-in stays as it is.
type scrubber struct {
	standIns map[string]string
	counts   map[string]int
	// projects finds the known projects anywhere in a text.
	projects *strings.Replacer
	// free is the first IPv4 address that no stand-in has.
	free uint32
}

var (
	// dropped fields hold keys, tokens or the owner's prose, or names that GKE cuts from others.
	dropped = regexp.MustCompile(`(?i)^(etag|cl\w+Certificate|instanceGroupUrls|details|errors|detail|progress)$`)
	// prose fields hold any text, such as a startup script.
	prose = []string{"metadata", "description", "displayName"}

	projectIn = regexp.MustCompile(`projects/([^/\s"']+)|([\w.:-]+)\.svc\.id\.goog|@([\w.-]+)\.iam\.gserviceaccount\.com|\b(\d+)-compute@`)
	address   = regexp.MustCompile(`\b\d{1,3}(\.\d{1,3}){3}(/\d+)?\b|\b[0-9a-fA-F]{1,4}(:[0-9a-fA-F]{0,4}){2,7}(/\d+)?`)
	mailbox   = regexp.MustCompile(`[\w.+-]+@`)
	bucket    = regexp.MustCompile(`gs://[^\s"]+`)
	host      = regexp.MustCompile(`\b[a-z0-9][a-z0-9-]*(\.[a-z0-9-]+)+\b`)
	// GKE acts on the names under these domains, and they are the same for everyone.
	commonHost  = regexp.MustCompile(`(^|\.)(googleapis\.com|google\.com|gserviceaccount\.com|id\.goog|kubernetes\.io|k8s\.io|gke\.io|nvidia\.com|cluster\.local|example\.com)$`)
	privateHost = regexp.MustCompile(`\.(internal|local|corp|lan|intranet|home)$`)
)

func scrub(exchanges []Exchange) {
	s := &scrubber{standIns: map[string]string{}, counts: map[string]int{}, free: 10 << 24}
	projects := map[string]bool{}
	for _, e := range exchanges {
		findProjects(jsontree.List{e.Path, e.Request, e.Response}, "", projects)
	}
	var pairs []string
	for _, project := range slices.SortedFunc(maps.Keys(projects), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		// Google's project IDs and numbers are longer than this. A shorter one is a test's, and would match by chance.
		if isNumber := strings.Trim(project, "0123456789") == ""; len(project) >= 6 && isNumber {
			pairs = append(pairs, project, "123456789012")
		} else if len(project) >= 6 {
			pairs = append(pairs, project, s.standIn("project-%d", project))
		}
	}
	s.projects = strings.NewReplacer(pairs...)
	for i, e := range exchanges {
		secret.DropCredentials(jsontree.List{e.Request, e.Response})
		exchanges[i] = Exchange{e.Method, s.projects.Replace(e.Path), s.tree(e.Request, s.text), e.Status, s.tree(e.Response, s.text)}
	}
}

func findProjects(n jsontree.Node, key string, found map[string]bool) {
	switch n := n.(type) {
	case jsontree.Object:
		for key, child := range n {
			findProjects(child, key, found)
		}
	case jsontree.List:
		for _, child := range n {
			findProjects(child, key, found)
		}
	case string:
		if key == "project" || key == "projectId" || key == "imageProject" && !strings.HasPrefix(n, "gke-") {
			found[n] = true
		}
		for _, m := range projectIn.FindAllStringSubmatch(n, -1) {
			found[cmp.Or(m[1:]...)] = true
		}
	}
}

var isStandIn = regexp.MustCompile(`^(project(-\d+)?|text-\d+|someone-\d+@|gs://bucket-\d+/object|2001:db8:.*)$`)

func (s *scrubber) standIn(format, original string) string {
	if isStandIn.MatchString(original) {
		return original
	}
	if s.standIns[format+original] == "" {
		s.counts[format]++
		s.standIns[format+original] = fmt.Sprintf(format, s.counts[format])
	}
	return s.standIns[format+original]
}

func (s *scrubber) tree(n jsontree.Node, replace func(string) string) jsontree.Node {
	switch n := n.(type) {
	case jsontree.Object:
		object := jsontree.Object{}
		for _, key := range slices.Sorted(maps.Keys(n)) {
			if slices.Contains(prose, key) {
				object[key] = s.tree(n[key], s.prose)
			} else if !dropped.MatchString(key) {
				object[s.text(key)] = s.tree(n[key], replace)
			}
		}
		return object
	case jsontree.List:
		list := make(jsontree.List, len(n))
		for i, item := range n {
			list[i] = s.tree(item, replace)
		}
		return list
	case string:
		return replace(n)
	default:
		return n
	}
}

func (s *scrubber) prose(text string) string {
	if slices.Contains([]string{"", "true", "false"}, strings.ToLower(text)) {
		return text
	}
	return s.standIn("text-%d", text)
}

func (s *scrubber) text(text string) string {
	if text = s.projects.Replace(text); !strings.ContainsAny(text, ".:@") || strings.HasPrefix(text, "https://www.googleapis.com/auth/") {
		return text
	}
	text = bucket.ReplaceAllStringFunc(text, func(name string) string { return s.standIn("gs://bucket-%d/object", name) })
	text = mailbox.ReplaceAllStringFunc(text, func(name string) string {
		if name == "gke-security-groups@" { // GKE takes no other name for that group.
			return name
		}
		return s.standIn("someone-%d@", name)
	})
	return address.ReplaceAllStringFunc(host.ReplaceAllStringFunc(text, s.host), s.address)
}

// host tells a host from a version or a sysctl by its last label.
func (s *scrubber) host(name string) string {
	_, isPublic := publicsuffix.PublicSuffix(name[strings.LastIndexByte(name, '.')+1:])
	if commonHost.MatchString(name) || !isPublic && !privateHost.MatchString(name) {
		return name
	}
	return s.standIn("host-%d.example.com", name)
}

// address keeps a block's size, and gives different blocks stand-ins that do not overlap.
func (s *scrubber) address(text string) string {
	plain, size, isBlock := strings.Cut(text, "/")
	addr, err := netip.ParseAddr(plain)
	if isBlock {
		size = "/" + size
	}
	switch {
	case err != nil, addr.IsUnspecified():
		return text
	case addr.Is6():
		return s.standIn("2001:db8:%x::", plain) + size
	case s.standIns[text] == "":
		span := uint32(1)
		if block, err := netip.ParsePrefix(text); err == nil {
			span <<= 32 - max(block.Bits(), 1)
		}
		start := (s.free + span - 1) / span * span
		s.free, s.standIns[text] = start+span, netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, start))).String()+size
	}
	return s.standIns[text]
}
