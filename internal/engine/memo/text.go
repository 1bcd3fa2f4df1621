package memo

import "reflect"

const (
	bytesPerElement = 64 // text of this length is charged as one element
	mostSamples     = 64
)

// textIn estimates how many bytes of text a value holds. It reads at most about samples of its parts,
// since the work that is remembered may itself have taken constant time.
func textIn(v reflect.Value, samples int) (bytes float64) {
	switch v.Kind() {
	case reflect.String:
		return float64(v.Len())
	case reflect.Interface:
		return textIn(v.Elem(), samples)
	case reflect.Struct:
		for i := range v.NumField() {
			bytes += textIn(v.Field(i), samples)
		}
	case reflect.Slice:
		taken := min(v.Len(), samples)
		for i := range taken {
			bytes += textIn(v.Index(i*v.Len()/taken), samples/taken) * float64(v.Len()) / float64(taken)
		}
	case reflect.Map:
		taken, pair := min(v.Len(), samples), v.MapRange()
		for range taken {
			pair.Next()
			bytes += textIn(pair.Value(), samples/taken) * float64(v.Len()) / float64(taken)
		}
	}
	return bytes
}
