locals {
  hello     = "Hello, $${name}!"
  only      = "$${v}"
  secret    = sensitive("Hello, $${name}!")
  number    = 12
  nothing   = tostring(null)
  list      = ["$${v}"]
  broken    = "$${"
  recursive = "$${templatestring(v, {})}"
  includes  = "$${templatefile(\"only.tpl\", {v = 1})}"
  reads     = "$${file(\"data/a.txt\")}"
  exists    = "$${fileexists(\"data/a.txt\")}"
  hashes    = "$${filemd5(\"data/a.txt\")}"
  globs     = "$${length(fileset(\"data\", \"*\"))}"
  paths     = "$${basename(\"a/b\")}$${dirname(\"a/b\")}$${abspath(\"/a\")}$${pathexpand(\"a\")}"
  probe     = "$${issensitive(v)}"

  # Large enough to be remembered.
  names = [for i in range(40) : "n${i % 37}"]
  table = { for i in range(40) : "n${i}" => i }

  # A throwaway key, made for these cases.
  ciphertext = "iTMNGiozOdXplD5c2i/4P5FYoBXiKcGgBSF9H3f9ADoEJTBH/ENPY/3XOmE1FbrzZ7zV+X22bnzZ/D2wu3O9bi+gFE2P7Tjy/Zh2n7OtB1Lfi/LkzzSz6Zbuccoq7luk6JFcC0AfvpfPlXd/bIhFOv1sTL/XkQLtUrVndEQoIrM="
  key        = <<-KEY
    -----BEGIN RSA PRIVATE KEY-----
    MIICXAIBAAKBgQDSE/+1gYJsKJ0OyYGk0RHK4u6bU5kFJJLqi+y1U5heJGa+UQzd
    mamheIvhIdTcvkotqODp8jcE5aGiC+6dUeLbsfpDZbMX32Q99DbcJs4CU7lr/oAl
    arOtM83j/FSjyYHHF5BBc4BS2FEaHALQjerwJWlJcO/1YxbPynthhW7d8wIDAQAB
    AoGBANGY6HjEZUbaYpD9VV8GxRTCw8Ovba2m5voibyIe7JeJBAWAQjDaflc/OXh+
    U62GIeZaZ0SiyGgXX+OYuhK2P3qZUFbR1aIm1R1UAy2eicCWeway7WaATQMxzDkZ
    M8dtpbXNikG7gklRojIOS1G7+Bqa+/p6D+rC9YGiwu0UxEtBAkEA85f2mq7AeRlV
    Mxj/ZjQQSOgvja+ucAj5USzCK4f9FIkRFT97gW6LwLaRPbLQAEF8DlUcvf/5Iot0
    jznYLc4t4QJBANzHDUzjekkhq5dkEfveEZDurmYwLkKkFIkSlvSNlV50N3FmXj3x
    67kA9cs4g9rLglZIYJ8eDj4jsEyAAtypvlMCQASa79+WxC7F6tVveIyfGVu3gAam
    tp6JnOUK+pTGGmPD/52uOJCG3X+ENBS9h68pjcXbmBKDf1tG1apLhqm/ByECQGYa
    dI87oOFTfgz8zchi8lLJ38QIwkw1n/2oqEGffRX6v21lf248hNzBkesTTv+QIM4Q
    mQbdmo6oaK9ogGpW4lsCQFRgwcXf4znTfl2DAPFiLhNRtUx7zxL0TM8MQlj4hQKc
    fTqUSTuYskA3ZdKc7fjU0KmtB4nc/pM4URSltyoj5Lw=
    -----END RSA PRIVATE KEY-----
  KEY
}
