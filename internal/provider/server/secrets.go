package server

import (
	"reflect"

	"github.com/plumb-tf/plumb/internal/provider/diag"
	"github.com/plumb-tf/plumb/internal/provider/private"
	"github.com/plumb-tf/plumb/internal/provider/schema"
)

// noteReturned notes the secrets in an object that the author's code returned, whether or not it is
// used: one that came with an error is dropped, but the error may quote it.
func (r *request) noteReturned(object reflect.Value, failed bool) {
	root := r.model.Root
	if !object.IsValid() || object.Type() != root.Go {
		return
	}
	// The author's methods run here on what may be half an object, and their faults are not the news.
	_ = diag.Guard(func() error {
		if failed && root.Holds(schema.Secret) {
			answer, _ := root.Encode(object)
			r.noteSecrets(answer)
		}
		if r.model.IsEphemeral() {
			for _, text := range r.privateFields(object) {
				r.secrets = private.AppendTexts(r.secrets, []byte(text))
			}
		}
		return nil
	})
}

// noteListed notes the secrets of the objects that List yielded, which its errors and warnings may quote.
func (r *request) noteListed(root *schema.Node, objects []any) {
	if !root.Holds(schema.Secret) {
		return
	}
	for _, object := range objects {
		// An object that cannot be converted is reported when it is listed.
		_ = diag.Guard(func() error {
			answer, _ := root.Encode(reflect.ValueOf(object))
			r.secrets = root.AppendSecrets(r.secrets, answer)
			return nil
		})
	}
}

// notePrivate notes an ephemeral resource's private state, which is as secret as its results.
func (r *request) notePrivate() {
	if r.model.IsEphemeral() {
		r.secrets = r.Private.AppendTexts(r.secrets)
	}
}
