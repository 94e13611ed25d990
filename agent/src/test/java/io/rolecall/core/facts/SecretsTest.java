package io.rolecall.core.facts;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ApiKey              | abc
            DD_API_KEY          | abc
            db-password         | abc
            rke2:join-token     | abc
            GitHubPAT           | abc
            ClientSecret        | abc
            Key                 | abc
            note                | AKIAABCDEFGHIJKLMNOP
            database            | postgres://shop:made-up@db.example.com/shop
            storage             | AccountName=shop;AccountKey=bWFkZSB1cA==
            note                | eyJhbGciOiJub25lIn0.eyJzdWIiOiJub2JvZHkifQ.
            bootstrap           | abc123.0123456789abcdef
            note                | q8Zr2LmX0vB7nTy4KcW1sHd9
            """)
    void theseLookLikeSecrets(String name, String value) {
        assertThat(Secrets.looksSecret(name, value)).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            node-role                     | worker
            Name                          | eks-ProdCluster01-Workers2024-Node
            Author                        | someone
            keycloak                      | primary
            passenger                     | web
            kubernetes.io/cluster/auth    | owned
            aws:autoscaling:groupName     | eks-web-5ac1d0f2-8b3e-4a77-9c10-0123456789ab
            aws:cloudformation:stack-id   | arn:aws:cloudformation:us-east-1:123456789012:stack/shop/5ac1d0f2
            aws:ec2launchtemplate:id      | lt-0123456789abcdef0
            homepage                      | https://example.com:8443/shop
            """)
    void theseDoNot(String name, String value) {
        assertThat(Secrets.looksSecret(name, value)).isFalse();
    }
}
