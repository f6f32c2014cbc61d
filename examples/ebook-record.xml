<?xml version="1.0" encoding="UTF-8"?>
<!-- Invented and model-written: no book, publisher or ISBN in this feed is real. -->
<ONIXMessage release="3.0" xmlns="http://ns.editeur.org/onix/3.0/reference">
  <Header>
    <Sender>
      <SenderName>Example Press</SenderName>
    </Sender>
    <SentDateTime>20260105</SentDateTime>
  </Header>
  <Product>
    <RecordReference>com.example.press.7</RecordReference>
    <NotificationType>03</NotificationType>
    <ProductIdentifier>
      <ProductIDType>15</ProductIDType>
      <IDValue>9789999990073</IDValue>
    </ProductIdentifier>
    <DescriptiveDetail>
      <ProductComposition>00</ProductComposition>
      <ProductForm>ED</ProductForm>
      <TitleDetail>
        <TitleType>01</TitleType>
        <TitleElement>
          <TitleElementLevel>01</TitleElementLevel>
          <TitleText>The Long Table</TitleText>
        </TitleElement>
      </TitleDetail>
      <NoContributor/>
      <Language>
        <LanguageRole>01</LanguageRole>
        <LanguageCode>eng</LanguageCode>
      </Language>
    </DescriptiveDetail>
    <PublishingDetail>
      <Publisher>
        <PublishingRole>01</PublishingRole>
        <PublisherName>Example Press</PublisherName>
      </Publisher>
    </PublishingDetail>
  </Product>
</ONIXMessage>
