package dev.baton.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import javax.security.auth.x500.X500Principal;

/** The smallest X.509 certificate (RFC 5280) of an Ed25519 key. The JDK has no API to make one. */
final class SelfSigned {
  private static final int INTEGER = 0x02;
  private static final int BIT_STRING = 0x03;
  private static final int OBJECT_ID = 0x06;
  private static final int UTC_TIME = 0x17;
  private static final int GENERALIZED_TIME = 0x18;
  private static final int SEQUENCE = 0x30;

  /** 1.3.101.112, from RFC 8410. */
  private static final byte[] ED25519 = der(SEQUENCE, der(OBJECT_ID, new byte[] {43, 101, 112}));

  private SelfSigned() {}

  static X509Certificate certificate(KeyPair keys) throws GeneralSecurityException {
    byte[] serial = der(INTEGER, new byte[] {1});
    byte[] name = new X500Principal("CN=baton").getEncoded();
    byte[] always =
        der(
            SEQUENCE,
            der(UTC_TIME, "700101000000Z".getBytes(US_ASCII)),
            der(GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII)));
    byte[] body = der(SEQUENCE, serial, ED25519, name, always, name, keys.getPublic().getEncoded());
    Signature signer = Signature.getInstance("Ed25519");
    signer.initSign(keys.getPrivate());
    signer.update(body);
    byte[] signed = der(SEQUENCE, body, ED25519, der(BIT_STRING, new byte[1], signer.sign()));
    return (X509Certificate)
        CertificateFactory.getInstance("X.509")
            .generateCertificate(new ByteArrayInputStream(signed));
  }

  /** One element of under 256 bytes. */
  private static byte[] der(int tag, byte[]... parts) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    for (byte[] part : parts) {
      content.writeBytes(part);
    }
    ByteArrayOutputStream element = new ByteArrayOutputStream();
    element.write(tag);
    if (content.size() > Byte.MAX_VALUE) {
      element.write(0x81); // one byte of length follows
    }
    element.write(content.size());
    element.writeBytes(content.toByteArray());
    return element.toByteArray();
  }
}
