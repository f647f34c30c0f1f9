#pragma once

/* OpenSSL's objects, with automatic release. */

#include <openssl/x509.h>

#include "base/macro.h"

DEFINE_AUTO(BIO, BIO_free)
DEFINE_AUTO(EVP_PKEY, EVP_PKEY_free)
DEFINE_AUTO(X509, X509_free)
