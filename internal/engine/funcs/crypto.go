package funcs

import (
	"crypto/md5"
	"crypto/rsa"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"io"
	"strings"

	ctycrypto "github.com/hashicorp/go-cty-funcs/crypto"
	ctyuuid "github.com/hashicorp/go-cty-funcs/uuid"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/crypto/ssh"
)

type digest struct {
	start  func() hash.Hash
	encode func([]byte) string
}

// Each digest is a function of a string and, with "file" before its name, of a file.
var digests = map[string]digest{
	"base64sha256": {sha256.New, base64.StdEncoding.EncodeToString},
	"base64sha512": {sha512.New, base64.StdEncoding.EncodeToString},
	"md5":          {md5.New, hex.EncodeToString},
	"sha1":         {sha1.New, hex.EncodeToString},
	"sha256":       {sha256.New, hex.EncodeToString},
	"sha512":       {sha512.New, hex.EncodeToString},
}

func (d digest) of(r io.Reader) (string, error) {
	h := d.start()
	_, err := io.Copy(h, r)
	return d.encode(h.Sum(nil)), err
}

func randomFunctions(options Options) library {
	bcrypt := specify(cty.String, hashPassword, text("str"))
	bcrypt.VarParam = new(number("cost"))
	return library{"bcrypt": impure(options, function.New(bcrypt)), "uuid": impure(options, neverNull(ctyuuid.V4Func))}
}

func cryptoFunctions() library {
	functions := library{
		"rsadecrypt": define(cty.String, rsaDecrypt, text("ciphertext"), text("privatekey")),
		"uuidv5":     neverNull(ctyuuid.V5Func),
	}
	for name, d := range digests {
		functions[name] = transform("str", func(s string) (string, error) { return d.of(strings.NewReader(s)) })
	}
	return functions
}

func hashPassword(args []cty.Value) (cty.Value, error) {
	if len(args) > 1 && args[1].GreaterThan(cty.NumberIntVal(maxBcryptCost)).True() {
		return cty.NilVal, refuse(wholeCall, "the cost is above the limit of %d", maxBcryptCost)
	}
	return ctycrypto.BcryptFunc.Call(args)
}

func rsaDecrypt(args []cty.Value) (cty.Value, error) {
	ciphertext, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil {
		return cty.NilVal, refuse(0, "must be Base64")
	}
	parsed, err := ssh.ParseRawPrivateKey([]byte(args[1].AsString()))
	key, isRSA := parsed.(*rsa.PrivateKey)
	if err != nil || !isRSA {
		return cty.NilVal, refuse(1, "must be an RSA private key in PEM or OpenSSH form, with no passphrase")
	}
	plain, err := rsa.DecryptPKCS1v15(nil, key, ciphertext) //nolint:staticcheck // the function is defined with this padding
	if err != nil {
		return cty.NilVal, refuse(wholeCall, "the ciphertext was not encrypted for this key with PKCS #1 v1.5 padding")
	}
	return cty.StringVal(string(plain)), nil
}
