package server

import (
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/attrtree"
	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/private"
)

// noteReturned notes the secrets in an object that the author's code returned, whether or not it is
// used: one that came with an error is dropped, but the error may quote it.
func (r *request) noteReturned(object reflect.Value, failed bool) {
	root := r.model.Root
	if !object.IsValid() || object.Type() != root.Go {
		return
	}
	if failed {
		r.noteHeld(root, object)
	}
	if !r.model.IsEphemeral() {
		return
	}
	_ = diag.Guard(func() error { // as in noteHeld
		for _, text := range r.privateFields(object) {
			r.secrets = private.AppendTexts(r.secrets, []byte(text))
		}
		return nil
	})
}

// noteHeld notes the sensitive and write-only values of one of the author's structs.
func (r *request) noteHeld(root *attrtree.Node, object reflect.Value) {
	if !root.Holds(attrtree.Secret) {
		return
	}
	// The author's methods run here on what may be half an object, and their faults are not the news.
	_ = diag.Guard(func() error {
		held, _ := root.Encode(object)
		r.secrets = root.AppendSecrets(r.secrets, held)
		return nil
	})
}

// notePrivate notes an ephemeral resource's private state, which is as secret as its results.
func (r *request) notePrivate() {
	if r.model.IsEphemeral() {
		r.secrets = r.Private.AppendTexts(r.secrets)
	}
}
