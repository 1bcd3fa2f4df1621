// Package calls holds an apply to what functions returned while it was planned. Those that read
// files, and those of providers, could otherwise give it values that nobody has reviewed.
package calls

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"github.com/plumb-tf/plumb/internal/engine/problem"
)

// Record is the calls of a plan.
type Record struct {
	Salt    []byte // keys the digests, so that none can be looked up or compared with another plan's
	Files   []File
	Answers []Answer
}

// Digest stands for a value. It is zero for a call that failed.
type Digest [sha256.Size]byte

// File is a call of a function that reads files.
type File struct {
	Function string
	Args     []string
	Result   Digest
	// Needed says that the apply makes the call again. It is then tried before anything is applied.
	Needed bool
	// Fixed says that the result may not change during the apply either. As in Terraform, it may if only
	// provisioners read the file, or if it was missing: a resource may write it for them.
	Fixed     bool
	Sensitive bool // the arguments are not to be shown
	Ephemeral bool // nor saved
}

// Answer is a call of a provider's function.
type Answer struct {
	Call, Result Digest
	Ephemeral    bool // an argument is, so the digests are not to be saved: they would confirm a guess at it
}

func (f File) String() string {
	if f.Sensitive || f.Ephemeral {
		return f.Function + "(sensitive value)"
	}
	quoted := make([]string, len(f.Args))
	for i, arg := range f.Args {
		quoted[i] = strconv.Quote(arg)
	}
	return fmt.Sprintf("%s(%s)", f.Function, strings.Join(quoted, ", "))
}

// Verify makes the needed calls again, and reports each whose result has changed.
func (r Record) Verify(call func(function string, args []string) (cty.Value, error)) (diags hcl.Diagnostics) {
	for _, f := range r.Files {
		if !f.Needed {
			continue
		}
		result, err := call(f.Function, f.Args)
		if now, _ := digest(r.Salt, result, err); now != f.Result {
			diags = append(diags, problem.Error("A file has changed since the plan", nil,
				"%s does not give what it gave when the plan was made, so nothing was applied. Plan again. "+
					"Pass a value that is meant to change, such as a short-lived token, as an ephemeral variable.", f)...)
		}
	}
	return diags
}

// digest reports false for a value that is not wholly known.
func digest(salt []byte, v cty.Value, failure error) (sum Digest, known bool) {
	if failure != nil {
		return sum, true
	}
	if v, _ = v.UnmarkDeep(); !v.IsWhollyKnown() {
		return sum, false
	}
	hash := hmac.New(sha256.New, salt)
	if v.Type() == cty.String && !v.IsNull() {
		_, _ = io.WriteString(hash, v.AsString())
		return Digest(hash.Sum(nil)), true
	}
	encoded, err := ctymsgpack.Marshal(v, cty.DynamicPseudoType)
	hash.Write(encoded)
	return Digest(hash.Sum(nil)), err == nil
}
