package provider

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"regexp"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/logging"
)

// logged writes each exchange to the log under TF_LOG=DEBUG, in the SDK's format.
// It sits outside the transport that authenticates, so it never sees a token.
type logged struct{ next http.RoundTripper }

// secret matches the secrets in a cluster's masterAuth.
var secret = regexp.MustCompile(`("(?:password|clientKey|clientCertificate)"\s*:\s*)"(?:[^"\\]|\\.)*"?`)

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// RoundTrip shows the SDK's transport redacted copies, and makes the real exchange in between.
func (l logged) RoundTrip(req *http.Request) (*http.Response, error) {
	if !logging.IsDebugOrHigher() {
		return l.next.RoundTrip(req)
	}
	sent, shown := req.Clone(req.Context()), req.Clone(req.Context())
	var err error
	if req.ContentLength != 0 {
		if sent.Body, shown.Body, shown.ContentLength, err = split(req.Body); err != nil {
			return nil, err
		}
	}
	var resp *http.Response
	//nolint:staticcheck // It is deprecated for logging secrets, and is given none.
	redacted, err := logging.NewTransport("Google", transportFunc(func(*http.Request) (*http.Response, error) {
		if resp, err = l.next.RoundTrip(sent); err != nil { //nolint:bodyclose // The caller gets it.
			return nil, err
		}
		redacted := *resp
		redacted.TransferEncoding = nil
		resp.Body, redacted.Body, redacted.ContentLength, err = split(resp.Body)
		return &redacted, err
	})).RoundTrip(shown)
	if err != nil {
		return nil, err
	}
	return resp, redacted.Body.Close()
}

// split consumes a body, and returns it whole and without its secrets.
func split(body io.ReadCloser) (whole, redacted io.ReadCloser, redactedLength int64, err error) {
	text, err := io.ReadAll(body)
	shown := secret.ReplaceAll(text, []byte(`$1"REDACTED"`))
	return io.NopCloser(bytes.NewReader(text)), io.NopCloser(bytes.NewReader(shown)), int64(len(shown)), errors.Join(err, body.Close())
}
