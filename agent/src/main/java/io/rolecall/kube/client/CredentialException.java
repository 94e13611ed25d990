package io.rolecall.kube.client;

import java.io.IOException;

/** A credential or a certificate authority could not be had. The message is complete, and holds no secret. */
public final class CredentialException extends IOException {
    public CredentialException(String message) {
        super(message);
    }
}
