package planted

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/plumb-tf/plumb/internal/check"
	"github.com/plumb-tf/plumb/internal/check/finding"
	"github.com/plumb-tf/plumb/internal/client"
)

// things is a provider of x_thing and the API behind it, which is correct but for what its fields say.
// Its identifiers are random, and a size above 100 is refused by a create's second call.
type things struct {
	uniqueNames, namesAreIDs, listable bool

	loses, namesIDInError, rollsBack bool
	readsNothing, failsUpdates       bool
	resetsOnDelete, refusesDelete    bool
	readsByName, bounded             bool
	caches, panics, stamps           bool
	hangsAt                          int32 // the Read that does not end until it is stopped, counted from 1

	reads   atomic.Int32
	mu      sync.Mutex
	objects map[string]thing
}

type thing struct {
	name string
	size int
}

func (x *things) locked(do func(*schema.ResourceData) error) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
	return func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		x.mu.Lock()
		defer x.mu.Unlock()
		return diag.FromErr(do(d))
	}
}

func (x *things) create(d *schema.ResourceData) error {
	id, name := "t-"+rand.Text()[:8], d.Get("name").(string)
	if x.namesAreIDs {
		id = name
	}
	if strings.HasPrefix(name, "for") {
		return errors.New("400 the name is reserved")
	}
	if x.uniqueNames && slices.ContainsFunc(slices.Collect(maps.Values(x.objects)), func(other thing) bool { return other.name == name }) {
		return errors.New("409 conflict")
	}
	if x.objects[id] = (thing{name: name}); !x.loses && !x.rollsBack {
		d.SetId(id)
	}
	size := d.Get("size").(int)
	switch {
	case size <= 100:
	case x.panics:
		panic("too big")
	case x.namesIDInError:
		return fmt.Errorf("cannot resize %s: too big", id)
	case x.rollsBack:
		delete(x.objects, id)
		fallthrough
	default:
		return errors.New("too big")
	}
	x.objects[id] = thing{name, size}
	d.SetId(id)
	return x.stamp(d)
}

func (x *things) stamp(d *schema.ResourceData) error {
	if !x.stamps {
		return nil
	}
	return d.Set("changed", time.Now().Format(time.RFC3339))
}

func (x *things) update(d *schema.ResourceData) error {
	if _, exists := x.objects[d.Id()]; !exists && x.failsUpdates {
		return errors.New("404 not found")
	}
	x.objects[d.Id()] = thing{d.Get("name").(string), d.Get("size").(int)}
	return x.stamp(d)
}

func (x *things) delete(d *schema.ResourceData) error {
	switch {
	case x.refusesDelete:
		return errors.New("403 forbidden")
	case x.resetsOnDelete:
		x.objects[d.Id()] = thing{name: d.Id()}
	default:
		delete(x.objects, d.Id())
	}
	return nil
}

func (x *things) server() tfprotov5.ProviderServer {
	seen := map[string]thing{} // by this process
	read := func(d *schema.ResourceData) error {
		o, exists := x.objects[d.Id()]
		if cached, known := seen[d.Id()]; known && x.caches {
			o, exists = cached, true
		}
		switch {
		case x.readsNothing:
			return nil
		case !exists || x.readsByName && d.Get("name") != o.name:
			d.SetId("")
			return nil
		}
		seen[d.Id()] = o
		return errors.Join(d.Set("name", o.name), d.Set("size", o.size))
	}
	p := &schema.Provider{
		Schema: map[string]*schema.Schema{"region": {Type: schema.TypeString, Optional: true}},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			if d.Get("region") == "nowhere" {
				return nil, diag.Errorf("no such region")
			}
			return nil, nil
		},
		ResourcesMap: map[string]*schema.Resource{"x_thing": {
			Schema: map[string]*schema.Schema{
				"name":    {Type: schema.TypeString, Required: true, ForceNew: true},
				"size":    {Type: schema.TypeInt, Optional: true},
				"changed": {Type: schema.TypeString, Computed: true},
			},
			CreateContext: x.locked(x.create), UpdateContext: x.locked(x.update), DeleteContext: x.locked(x.delete),
			ReadContext: func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
				if x.reads.Add(1) != x.hangsAt {
					return x.locked(read)(ctx, d, nil)
				}
				<-ctx.Done()
				if x.hangsAt%2 == 0 {
					return nil // as a Read does that drops the error
				}
				return diag.FromErr(ctx.Err())
			},
		}},
	}
	if x.readsByName {
		p.ResourcesMap["x_thing"].Importer = &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext}
	}
	if x.bounded {
		p.ResourcesMap["x_thing"].Schema["size"].ValidateFunc = validation.IntBetween(1, 500)
	}
	if x.listable {
		p.DataSourcesMap = map[string]*schema.Resource{"x_things": {
			Schema: map[string]*schema.Schema{"ids": {Type: schema.TypeList, Computed: true, Elem: &schema.Schema{Type: schema.TypeString}}},
			ReadContext: x.locked(func(d *schema.ResourceData) error {
				d.SetId("all")
				return d.Set("ids", slices.Sorted(maps.Keys(x.objects)))
			}),
		}}
	}
	return schema.NewGRPCProviderServer(p)
}

const thingExample = "resource \"x_thing\" \"example\" {\n  name = \"one\"\n  size = 5\n}\n"

func (x *things) check(t *testing.T, examples map[string]string, options check.Options) (finding.Report, error) {
	if x.objects == nil {
		x.objects = map[string]thing{}
	}
	options.Live, options.Examples = true, writeExamples(t.TempDir(), examples)
	options.Budget = cmp.Or(options.Budget, "500") // the default depends on the speed of the machine
	return check.Run(t.Context(), client.InProcess5(x.server), options)
}

func TestAwkwardAPIs(t *testing.T) {
	t.Parallel()
	const lost, gone = "lost-on-failure x_thing", "gone-not-detected x_thing"
	for name, c := range map[string]struct {
		*things
		findings []string
		left     int    // objects in the API afterwards; -1 for some
		listed   string // in the reason of a leftover
	}{
		"saved before the second call":    {things: &things{uniqueNames: true}},
		"rolled back":                     {things: &things{uniqueNames: true, rollsBack: true}},
		"lost, and only collides":         {&things{uniqueNames: true, loses: true}, []string{lost}, 2, "failed without returning it"},
		"lost, and named in the error":    {things: &things{loses: true, namesIDInError: true}, findings: []string{lost}},
		"lost, and in a data source":      {things: &things{loses: true, listable: true}, findings: []string{lost}},
		"lost, under its name":            {things: &things{loses: true, namesAreIDs: true, uniqueNames: true}, findings: []string{lost}},
		"lost, and overwritten by retry":  {things: &things{loses: true, namesAreIDs: true}, findings: []string{lost}},
		"lost, below a validator's limit": {things: &things{loses: true, namesIDInError: true, bounded: true}, findings: []string{lost}},
		"import that Read cannot finish":  {things: &things{readsByName: true}, findings: []string{"import-mismatch x_thing"}},
		"crash after the first call":      {things: &things{panics: true, listable: true}, findings: []string{"crash x_thing.size"}},
		"crash with nothing to go by":     {&things{panics: true}, []string{"crash x_thing.size"}, 2, "may or may not exist"},
		"empty read, failing update":      {things: &things{readsNothing: true, failsUpdates: true}, findings: []string{gone}},
		"empty read, unique names":        {things: &things{readsNothing: true, uniqueNames: true}, findings: []string{gone}},
		"setting that always exists":      {things: &things{namesAreIDs: true, resetsOnDelete: true}, left: -1},
		"cache that ends with a command":  {things: &things{caches: true, failsUpdates: true}},
		"timestamp in whole seconds":      {things: &things{stamps: true}, findings: []string{"inconsistent-result x_thing.changed"}},
		"undeletable":                     {&things{refusesDelete: true}, nil, 3, "403 forbidden"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report, _ := c.check(t, map[string]string{"x_thing": thingExample}, check.Options{})
			expectFindings(t, report, c.findings...)
			if c.left >= 0 && len(c.objects) != c.left {
				t.Errorf("the API has %v, want %d objects", c.objects, c.left)
			}
			if listed := fmt.Sprint(report.Leftovers); len(report.Leftovers) != max(c.left, 0) || !strings.Contains(listed, c.listed) {
				t.Errorf("the leftovers are %s, want %q", listed, c.listed)
			}
			if c.left <= 0 {
				expectCovered(t, report, 1)
			}
		})
	}
}

func TestObjectsOfOthersAreLeftAlone(t *testing.T) {
	t.Parallel()
	for _, x := range []*things{
		{loses: true, listable: true, objects: map[string]thing{"t-AAAAAAAA": {"one", 5}, "t-BBBBBBBB": {"oneplumb", 5}}},
		{loses: true, namesAreIDs: true, uniqueNames: true, objects: map[string]thing{"one": {"one", 5}}},
		{loses: true, namesAreIDs: true, uniqueNames: true, objects: map[string]thing{"oneplumb": {"oneplumb", 5}, "ONE": {"ONE", 5}}},
	} {
		before := maps.Clone(x.objects)
		if _, _ = x.check(t, map[string]string{"x_thing": thingExample}, check.Options{}); !maps.Equal(x.objects, before) {
			t.Errorf("the API had %v, and now has %v", before, x.objects)
		}
	}
}

func TestHangingProviderIsGivenUp(t *testing.T) {
	t.Parallel()
	examples := map[string]string{"x_thing": thingExample}
	sound := &things{}
	must(sound.check(t, examples, check.Options{Budget: "3", SkipOffline: true}))
	// Some of these Reads are the engine's, and others look for objects before a create or after a delete.
	var runs sync.WaitGroup
	for n := int32(1); n <= sound.reads.Load(); n += 1 + n/16 {
		runs.Go(func() {
			x := &things{hangsAt: n}
			report, err := x.check(t, examples, check.Options{Budget: "3", SkipOffline: true, Timeout: 2 * time.Second})
			if err == nil || !strings.Contains(err.Error(), "raise -timeout") || len(report.Findings) > 0 {
				t.Errorf("Read %d: got %v and %+v, want it to say that the provider did not answer", n, err, report)
			}
			if len(x.objects) > 0 {
				t.Errorf("Read %d: the API has %v", n, x.objects)
			}
		})
	}
	runs.Wait()
}
