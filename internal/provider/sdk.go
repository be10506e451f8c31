package provider

import (
	"context"
	"net/http"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func get[T any](d *schema.ResourceData, key string) T {
	value, _ := d.Get(key).(T)
	return value
}

// has reports whether a raw object has a known, non-null attribute. Bridges may pass no object at all.
func has(object cty.Value, name string) bool {
	return object.IsKnown() && !object.IsNull() && object.Type().IsObjectType() && object.Type().HasAttribute(name) &&
		object.GetAttr(name).IsKnown() && !object.GetAttr(name).IsNull()
}

type callback = func(context.Context, *schema.ResourceData, any) diag.Diagnostics

// with adapts a method to the SDK's callbacks, which pass the client untyped.
func with(f func(context.Context, *client, *schema.ResourceData) diag.Diagnostics) callback {
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		c, ok := meta.(*client)
		if !ok {
			return diag.Errorf("the provider is not configured")
		}
		return f(ctx, c, d)
	}
}

// existing is with for the callbacks of a resource that has an ID.
func existing(f func(context.Context, *client, *schema.ResourceData, name) diag.Diagnostics) callback {
	return with(func(ctx context.Context, c *client, d *schema.ResourceData) diag.Diagnostics {
		n, err := parseName(d.Id())
		if err != nil {
			d.Partial(true)
			return diag.FromErr(err)
		}
		return f(ctx, c, d, n)
	})
}

// unread handles the error of a read. A resource that is gone leaves the state.
func unread(d *schema.ResourceData, err error) diag.Diagnostics {
	if status(err) == http.StatusNotFound {
		d.SetId("")
		return nil
	}
	return diag.FromErr(err)
}

func timeouts(limit time.Duration) *schema.ResourceTimeout {
	return &schema.ResourceTimeout{Create: &limit, Read: &limit, Update: &limit, Delete: &limit}
}
