#include "check/network/certificate.h"

#include <inttypes.h>
#include <openssl/sha.h>
#include <openssl/x509v3.h>

#include "base/quantity.h"
#include "base/text.h"
#include "check/change.h"
#include "check/network/openssl.h"

DEFINE_AUTO(GENERAL_NAMES, GENERAL_NAMES_free)

/* From the start of the first certificate to the earliest end, on clock_wall(). */
typedef struct Validity {
	usec_t start;
	usec_t end;
	bool ends_with_issuer;
} Validity;

bool certificate_needs_baseline(const CertificateRules *rules) {
	return rules->on_change || rules->on_issuer_change || rules->on_algorithm_change;
}

static void add_hex(CheckResult *result, const char *datum, const uint8_t *bytes, size_t size) {
	AUTO(buffer_clear) Buffer text = {};

	for (size_t i = 0; i < size; i++)
		buffer_printf(&text, "%02x", bytes[i]);
	check_add_text(result, datum, buffer_text(&text));
}

void certificate_add_fingerprint(CheckResult *result, const void *bytes, size_t size) {
	uint8_t digest[SHA256_DIGEST_LENGTH];

	if (SHA256(bytes, size, digest))
		add_hex(result, "fingerprint", digest, sizeof digest);
}

void certificate_add_key(CheckResult *result, const EVP_PKEY *key) {
	if (!key)
		return;
	check_add_text(result, "public_key_algorithm", EVP_PKEY_get0_type_name(key));
	check_add_integer(result, "key_bits", EVP_PKEY_get_bits(key));
}

void certificate_add_name(CheckResult *result, const char *datum, const X509_NAME *name) {
	AUTO(BIO_free) BIO *printed = BIO_new(BIO_s_mem());
	char *bytes = NULL;

	if (!printed)
		out_of_memory();
	X509_NAME_print_ex(printed, name, 0, XN_FLAG_RFC2253 & ~ASN1_STRFLGS_ESC_MSB);
	long size = BIO_get_mem_data(printed, &bytes);
	AUTO_FREE char *text = text_sanitize_bytes(bytes ?: "", size, TEXT_LINE, CHECK_MESSAGE_MAX);
	check_add_text(result, datum, text);
}

static void add_dns_names(CheckResult *result, const X509 *certificate) {
	AUTO(GENERAL_NAMES_free)
	GENERAL_NAMES *names = X509_get_ext_d2i(certificate, NID_subject_alt_name, NULL, NULL);
	AUTO(buffer_clear) Buffer text = {};

	for (int i = 0; i < sk_GENERAL_NAME_num(names); i++) {
		const GENERAL_NAME *name = sk_GENERAL_NAME_value(names, i);

		if (name->type != GEN_DNS)
			continue;
		buffer_separate(&text, ",");
		buffer_append(&text, ASN1_STRING_get0_data(name->d.dNSName),
			      ASN1_STRING_length(name->d.dNSName));
	}
	check_add_text(result, "dns_names", buffer_text(&text));
}

static void describe(const X509 *certificate, CheckResult *result) {
	const ASN1_INTEGER *serial = X509_get0_serialNumber(certificate);
	uint8_t digest[SHA256_DIGEST_LENGTH];

	check_add_text(result, "kind", "certificate");
	if (X509_digest(certificate, EVP_sha256(), digest, NULL))
		add_hex(result, "fingerprint", digest, sizeof digest);
	check_add_text(result, "signature_algorithm", OBJ_nid2ln(X509_get_signature_nid(certificate)));
	certificate_add_key(result, X509_get0_pubkey(certificate));
	certificate_add_name(result, "subject", X509_get_subject_name(certificate));
	certificate_add_name(result, "issuer", X509_get_issuer_name(certificate));
	add_hex(result, "serial_number", ASN1_STRING_get0_data(serial), ASN1_STRING_length(serial));
	add_dns_names(result, certificate);
}

static int find_validity(const Chain *chain, Validity *ret) {
	Validity validity = { INT64_MIN, INT64_MAX };

	for (int i = 0; i < sk_X509_num(chain); i++) {
		const X509 *certificate = sk_X509_value(chain, i);
		struct tm start;
		struct tm end;

		if (!ASN1_TIME_to_tm(X509_get0_notBefore(certificate), &start) ||
		    !ASN1_TIME_to_tm(X509_get0_notAfter(certificate), &end))
			return -EINVAL;
		if (i == 0)
			validity.start = timegm(&start) * SECOND;
		if (timegm(&end) * SECOND < validity.end) {
			validity.end = timegm(&end) * SECOND;
			validity.ends_with_issuer = i > 0;
		}
	}
	*ret = validity;
	return 0;
}

static const char *text_if(bool wanted, const CheckResult *result, const char *name) {
	const Datum *datum = check_find_datum(result, name);
	return wanted && datum ? datum->text : NULL;
}

bool certificate_judge_changes(const CertificateRules *rules, const CheckContext *context,
			       CheckResult *result) {
	/* The first change is the one that is told, and a new issuer says more than a new fingerprint. */
	const Tracked tracked[] = {
		{ "issuer", "the issuer", text_if(rules->on_issuer_change, result, "issuer") },
		{ "signature_algorithm", "the signature algorithm",
		  text_if(rules->on_algorithm_change, result, "signature_algorithm") },
		{ "fingerprint", "the fingerprint", text_if(rules->on_change, result, "fingerprint") },
	};

	return changes_judge(tracked, COUNT(tracked), context, result);
}

bool certificate_judge(const CertificateRules *rules, const Chain *chain, const char *source,
		       const CheckContext *context, CheckResult *result) {
	usec_t now = clock_wall();
	Validity validity;

	check_add_text(result, "source", source);
	describe(sk_X509_value(chain, 0), result);
	if (find_validity(chain, &validity) < 0) {
		check_conclude(result, CHECK_NOT_OK, "the certificate of %s has malformed dates", source);
		return false;
	}

	usec_t left = validity.end - now;
	int64_t days = left / DAY - (left % DAY < 0);
	check_add_integer(result, "days_left", days);
	check_add_integer(result, "value", days);
	check_add_text(result, "not_before", format_timestamp(validity.start).text);
	check_add_text(result, "not_after", format_timestamp(validity.end).text);

	const char *which = validity.ends_with_issuer ? "a certificate in the chain" : "the certificate";
	bool is_unchanged = certificate_judge_changes(rules, context, result);
	bool is_lasting = days >= rules->expires_in_days;
	if (left < 0)
		check_conclude(result, CHECK_NOT_OK, "%s of %s expired at %s", which, source,
			       format_timestamp(validity.end).text);
	else if (now < validity.start)
		check_conclude(result, CHECK_NOT_OK, "the certificate of %s is not valid before %s", source,
			       format_timestamp(validity.start).text);
	else if (is_unchanged)
		check_conclude(result, is_lasting ? CHECK_OK : CHECK_NOT_OK, "%s of %s %s %" PRIi64 " day%s",
			       which, source, is_lasting ? "is valid for" : "expires in", days,
			       days == 1 ? "" : "s");
	return result->status == CHECK_OK;
}
