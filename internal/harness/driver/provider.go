// Package driver plans and applies configurations through a provider's protocol
// server, in process, as Terraform's core would.
//
// Of a lifecycle block it models only ignore_changes, and it makes none of
// core's checks of a provider's answers.
package driver

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

// Provider is a protocol server and its schemas.
type Provider struct {
	Schema    *tfconfig.Schema
	Resources map[string]*tfconfig.Schema

	server tfprotov5.ProviderServer
}

// Open reads a server's schemas.
func Open(ctx context.Context, server tfprotov5.ProviderServer) (*Provider, error) {
	resp, err := server.GetProviderSchema(ctx, &tfprotov5.GetProviderSchemaRequest{})
	if err != nil {
		return nil, err
	}
	p := &Provider{server: server, Resources: map[string]*tfconfig.Schema{}}
	p.Schema, err = tfconfig.NewSchema(resp.Provider.Block)
	problems := []error{err, (&reporter{}).take(resp.Diagnostics)}
	for name, resource := range resp.ResourceSchemas {
		p.Resources[name], err = tfconfig.NewSchema(resource.Block)
		problems = append(problems, err)
	}
	return p, errors.Join(problems...)
}

// Configure passes the provider its arguments, a value of p.Schema.
func (p *Provider) Configure(ctx context.Context, config cty.Value) error {
	c := codec{t: p.Schema.Type}
	prepared, err := p.server.PrepareProviderConfig(ctx, &tfprotov5.PrepareProviderConfigRequest{Config: c.pack(config)})
	if err != nil {
		return err
	}
	if err := errors.Join(c.err, (&reporter{}).take(prepared.Diagnostics)); err != nil {
		return err
	}
	resp, err := p.server.ConfigureProvider(ctx, &tfprotov5.ConfigureProviderRequest{Config: prepared.PreparedConfig})
	if err != nil {
		return err
	}
	return (&reporter{}).take(resp.Diagnostics)
}

// codec converts to and from the wire, and keeps its errors for one check.
type codec struct {
	t   cty.Type
	err error
}

func (c *codec) pack(v cty.Value) *tfprotov5.DynamicValue {
	packed, err := msgpack.Marshal(v, c.t)
	c.err = errors.Join(c.err, err)
	return &tfprotov5.DynamicValue{MsgPack: packed}
}

func (c *codec) unpack(packed *tfprotov5.DynamicValue) cty.Value {
	if packed == nil {
		return cty.NullVal(c.t)
	}
	v, err := msgpack.Unmarshal(packed.MsgPack, c.t)
	c.err = errors.Join(c.err, err)
	return v
}

// reporter words a provider's diagnostics, and sets warnings aside.
type reporter struct {
	// word, if set, adds the place of an attribute path to the text about it.
	word     func(path, text string) string
	warnings *[]string
}

func (r *reporter) take(diags []*tfprotov5.Diagnostic) error {
	var problems []error
	for _, d := range diags {
		text := strings.TrimSuffix(d.Summary+": "+d.Detail, ": ")
		if r.word != nil {
			text = r.word(dotted(d.Attribute), text)
		}
		if d.Severity == tfprotov5.DiagnosticSeverityError {
			problems = append(problems, errors.New(text))
		} else if r.warnings != nil {
			*r.warnings = append(*r.warnings, text)
		}
	}
	return errors.Join(problems...)
}

func dotted(path *tftypes.AttributePath) string {
	var steps []string
	for _, step := range path.Steps() {
		switch step := step.(type) {
		case tftypes.AttributeName:
			steps = append(steps, string(step))
		case tftypes.ElementKeyInt:
			steps = append(steps, strconv.FormatInt(int64(step), 10))
		}
	}
	return strings.Join(steps, ".")
}
