package funcs

import (
	"fmt"
	"math/big"
	"net"
	"regexp"

	"github.com/apparentlymart/go-cidr/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func networkFunctions() library {
	subnets := specify(cty.List(cty.String), onNetwork(0, cidrSubnets), text("prefix"))
	subnets.VarParam = new(number("newbits"))
	return library{
		"cidrhost":    define(cty.String, onNetwork(wholeCall, cidrHost), text("prefix"), number("hostnum")),
		"cidrnetmask": define(cty.String, onNetwork(wholeCall, cidrNetmask), text("prefix")),
		"cidrsubnet":  define(cty.String, onNetwork(wholeCall, cidrSubnet), text("prefix"), number("newbits"), number("netnum")),
		"cidrsubnets": function.New(subnets),
	}
}

// Terraform reads 010 in an address as ten, where Go refuses it.
var leadingZeros = regexp.MustCompile(`\b0+([0-9a-fA-F])`)

// onNetwork parses the first argument for f, and blames the given argument if it is no prefix.
func onNetwork(blame int, f func(*net.IPNet, []cty.Value) (cty.Value, error)) implementation {
	return func(args []cty.Value) (cty.Value, error) {
		_, network, err := net.ParseCIDR(leadingZeros.ReplaceAllString(args[0].AsString(), "$1"))
		if err != nil {
			return cty.NilVal, refuse(blame, "the prefix must be in CIDR notation, such as 10.0.0.0/16 or fd00::/56")
		}
		return f(network, args[1:])
	}
}

func bigWhole(v cty.Value, name string) (*big.Int, error) {
	if !v.AsBigFloat().IsInt() {
		return nil, refuse(wholeCall, "%s must be a whole number", name)
	}
	n, _ := v.AsBigFloat().Int(nil)
	return n, nil
}

func cidrHost(network *net.IPNet, args []cty.Value) (cty.Value, error) {
	host, err := bigWhole(args[0], "hostnum")
	if err != nil {
		return cty.NilVal, err
	}
	ip, err := cidr.HostBig(network, host)
	return cty.StringVal(ip.String()), err
}

func cidrNetmask(network *net.IPNet, _ []cty.Value) (cty.Value, error) {
	if network.IP.To4() == nil {
		return cty.NilVal, refuse(wholeCall, "only an IPv4 prefix has a netmask")
	}
	return cty.StringVal(net.IP(network.Mask).String()), nil
}

func cidrSubnet(network *net.IPNet, args []cty.Value) (cty.Value, error) {
	bits, ok := whole(args[0])
	if !ok || bits > 8*net.IPv6len {
		return cty.NilVal, refuse(wholeCall, "newbits must be a whole number that the address has room for")
	}
	n, err := bigWhole(args[1], "netnum")
	if err != nil {
		return cty.NilVal, err
	}
	subnet, err := cidr.SubnetBig(network, bits, n)
	if err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(subnet.String()), nil
}

func cidrSubnets(network *net.IPNet, args []cty.Value) (cty.Value, error) {
	length, addressBits := network.Mask.Size()
	var (
		previous *net.IPNet
		subnets  []cty.Value
	)
	for i, arg := range args {
		bits, ok := whole(arg)
		if most := min(32, addressBits-length); !ok || bits < 1 || bits > most {
			return cty.NilVal, function.NewArgErrorf(i+1, "must be a whole number from 1 to %d for this prefix", most)
		}
		if previous == nil {
			previous, _ = cidr.PreviousSubnet(network, length+bits)
		}
		next, wrapped := cidr.NextSubnet(previous, length+bits)
		if wrapped || !network.Contains(next.IP) {
			return cty.NilVal, function.NewArgError(i+1, fmt.Errorf("%s has no room for a /%d after %s", network, length+bits, previous))
		}
		previous = next
		subnets = append(subnets, cty.StringVal(next.String()))
	}
	return listOf(cty.String, subnets), nil
}
